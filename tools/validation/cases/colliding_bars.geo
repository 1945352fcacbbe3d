SetFactory("OpenCASCADE");
Include "block.geo";

name = "striker"; x = -10; y = 0; width = 10; height = 1; across = 40; up = 4; Call DrawBlock;
name = "target"; x = 0.003; up = 5; Call DrawBlock;
