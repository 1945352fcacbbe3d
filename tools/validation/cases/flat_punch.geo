// The right half of a block under a punch of half-width 1. The mesh is finest at the punch's edge.
Point(1) = {0, -2.5, 0, 0.6};
Point(2) = {4.5, -2.5, 0, 0.6};
Point(3) = {4.5, 0, 0, 0.5};
Point(4) = {1, 0, 0, 0.07};
Point(5) = {0, 0, 0, 0.2};
For k In {1:5}
  Line(k) = {k, k % 5 + 1};
EndFor
Curve Loop(1) = {1:5};
Plane Surface(1) = {1};
Mesh.Algorithm = 5;

Physical Surface("block") = {1};
Physical Curve("held") = {1, 2};
Physical Curve("punch") = {4};
Physical Curve("symmetry") = {5};
