// A borehole in rock, in meters. The mesh is fine and even as far out as cracks may go, and coarser in a rim beyond.
SetFactory("OpenCASCADE");
Mesh.Algorithm = 5;  // Delaunay, whose facets favor no direction

Circle(1) = {0, 0, 0, 0.05};
Circle(2) = {0, 0, 0, 0.8};
Circle(3) = {0, 0, 0, 1.2};
For k In {1:3}
  Curve Loop(k) = {k};
EndFor
Plane Surface(1) = {2, 1};
Plane Surface(2) = {3, 2};

Field[1] = MathEval;
Field[1].F = "Min(0.2 * Sqrt(x^2 + y^2) - 0.001, 0.028) + Min(0.15 * Max(0, Sqrt(x^2 + y^2) - 0.8), 0.1)";
Background Field = 1;
Mesh.MeshSizeExtendFromBoundary = 0;

Physical Surface("near") = {1};
Physical Surface("rim") = {2};
Physical Curve("hole") = {1};
