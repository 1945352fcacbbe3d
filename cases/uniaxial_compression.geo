// A specimen between two platens. They touch but share no node, since nothing fuses them. In millimeters.
SetFactory("OpenCASCADE");
Mesh.Algorithm = 5;  // Delaunay, whose facets favor no direction

Rectangle(1) = {-12.5, 0, 0, 25, 50};
Rectangle(2) = {-20, -6, 0, 40, 6};
Rectangle(3) = {-20, 50, 0, 40, 6};

Physical Surface("rock") = {1};
Physical Surface("lower_platen") = {2};
Physical Surface("upper_platen") = {3};
