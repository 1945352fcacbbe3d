// Two stacks. The meshes of the left one match, and those of the right one do not.
SetFactory("OpenCASCADE");
Include "block.geo";

name = "like_lower"; x = -5; y = -2; width = 4; height = 2; across = 4; up = 2; Call DrawBlock;
name = "like_upper"; y = 0; Call DrawBlock;
name = "unlike_lower"; x = 1; y = -2; Call DrawBlock;
name = "unlike_upper"; y = 0; across = 7; up = 3; Call DrawBlock;
