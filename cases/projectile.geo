// A slug with a round nose, just above a tile. In millimeters.
SetFactory("OpenCASCADE");
Mesh.Algorithm = 5;  // Delaunay, whose facets favor no direction

Rectangle(1) = {-20, -6, 0, 40, 6};
Rectangle(2) = {-3, 3.05, 0, 6, 9};
Disk(3) = {0, 3.05, 0, 3};
BooleanUnion(4) = {Surface{2}; Delete;}{Surface{3}; Delete;};

Physical Surface("tile") = {1};
Physical Surface("slug") = {4};
