SetFactory("OpenCASCADE");
Include "block.geo";

name = "block"; x = 0; y = 0; width = 4; height = 1; across = 4; up = 1; Call DrawBlock;
name = "bed"; x = -1.3; y = -1; width = 17; across = 13; Call DrawBlock;
