// Half the thickness of a sheet, under a coating of 60 micrometers. In micrometers.
Point(1) = {0, -300, 0, 80};
Point(2) = {1500, -300, 0, 80};
Point(3) = {1500, 0, 0, 11};
Point(4) = {0, 0, 0, 11};
Point(5) = {1500, 60, 0, 11};
Point(6) = {0, 60, 0, 11};
For k In {1:4}
  Line(k) = {k, k % 4 + 1};
EndFor
Line(5) = {3, 5};
Line(6) = {5, 6};
Line(7) = {6, 4};
Curve Loop(1) = {1:4};
Curve Loop(2) = {-3, 5, 6, 7};
Plane Surface(1) = {1};
Plane Surface(2) = {2};
Mesh.Algorithm = 5;  // Delaunay, whose facets favor no direction

Physical Surface("metal") = {1};
Physical Surface("coating") = {2};
Physical Curve("middle") = {1};
Physical Curve("left") = {4, 7};
Physical Curve("right") = {2, 5};
