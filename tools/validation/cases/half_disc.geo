// A half disc of radius 50 mm, with a notch of 15 mm from the middle of its flat edge, at 30 degrees to the load.
// In meters. Elements have an eighth of element_size where the crack may run.
Point(1) = {0, 0, 0};
Point(2) = {0.0215, 0, 0};
Point(3) = {0.05, 0, 0};
Point(4) = {0, 0.05, 0};
Point(5) = {-0.05, 0, 0};
Point(6) = {-0.0215, 0, 0};
Point(7) = {0.015 * Sin(Pi / 6), 0.015 * Cos(Pi / 6), 0};

Line(1) = {1, 2};
Line(2) = {2, 3};
Circle(3) = {3, 1, 4};
Circle(4) = {4, 1, 5};
Line(5) = {5, 6};
Line(6) = {6, 1};
Curve Loop(1) = {1:6};
Plane Surface(1) = {1};
Line(7) = {1, 7};
Curve{7} In Surface{1};

Field[1] = Box;
Field[1].XMin = -0.005;
Field[1].XMax = 0.012;
Field[1].YMin = 0.011;
Field[1].YMax = 0.042;
Field[1].VIn = Mesh.MeshSizeMax / 8;
Field[1].VOut = Mesh.MeshSizeMax;
Field[1].Thickness = 0.012;
Background Field = 1;
Mesh.MeshSizeExtendFromBoundary = 0;

Physical Surface("pmma") = {1};
Physical Curve("notch") = {7};
