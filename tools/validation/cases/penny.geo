// A quarter of a block, with a quarter of a disc of radius 1 inside it.
SetFactory("OpenCASCADE");
Box(1) = {0, 0, -8, 8, 8, 16};
Point(101) = {0, 0, 0};
Point(102) = {1, 0, 0};
Point(103) = {0, 1, 0};
Line(101) = {101, 102};
Circle(102) = {102, 101, 103};
Line(103) = {103, 101};
Curve Loop(101) = {101, 102, 103};
Plane Surface(101) = {101};
BooleanFragments{ Volume{1}; Delete; }{ Surface{101}; Delete; }
Physical Volume("block") = {1};
Physical Surface("penny") = Surface In BoundingBox{-0.1, -0.1, -0.1, 1.1, 1.1, 0.1};

Field[1] = MathEval;
Field[1].F = "0.06 + 0.4 * Sqrt((Sqrt(x^2 + y^2) - 1)^2 + z^2)";
Background Field = 1;
Mesh.MeshSizeExtendFromBoundary = 0;
Mesh.MeshSizeFromPoints = 0;
