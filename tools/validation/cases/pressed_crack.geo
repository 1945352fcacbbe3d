// A crack from x = -1 to 1 in a wide plate. It may grow along its line, as far as x = -4 and 4.
Point(1) = {-20, -20, 0, 6};
Point(2) = {20, -20, 0, 6};
Point(3) = {20, 20, 0, 6};
Point(4) = {-20, 20, 0, 6};
For k In {1:4}
  Line(k) = {k, k % 4 + 1};
EndFor
Curve Loop(1) = {1:4};
Plane Surface(1) = {1};

Point(5) = {-4, 0, 0, 0.1};
Point(6) = {-1, 0, 0, 0.1};
Point(7) = {1, 0, 0, 0.1};
Point(8) = {4, 0, 0, 0.1};
For k In {5:7}
  Line(k) = {k, k + 1};
EndFor
Curve{5:7} In Surface{1};

Field[1] = MathEval;
Field[1].F = "0.1 + 0.4 * Sqrt(y^2 + Max(0, Abs(x) - 4)^2)";
Background Field = 1;
Mesh.MeshSizeExtendFromBoundary = 0;
Mesh.Algorithm = 5;

Physical Surface("plate") = {1};
Physical Curve("far") = {1:4};
Physical Curve("crack") = {6};
Physical Curve("path") = {5, 7};
