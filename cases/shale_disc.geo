// A disc of 50 millimeters, crossed by bedding planes 7 millimeters apart.
SetFactory("OpenCASCADE");
Mesh.Algorithm = 5;  // Delaunay, whose facets favor no direction

dip = 60 * Pi / 180;  // from x to the bedding; the material's angle must be the same
Disk(1) = {0, 0, 0, 25};
For k In {0:5}
  offset = 7 * k - 17.5;
  reach = Sqrt(25^2 - offset^2);
  Point(100 + k) = {-offset * Sin(dip) - reach * Cos(dip), offset * Cos(dip) - reach * Sin(dip), 0};
  Point(200 + k) = {-offset * Sin(dip) + reach * Cos(dip), offset * Cos(dip) + reach * Sin(dip), 0};
  Line(100 + k) = {100 + k, 200 + k};
EndFor
BooleanFragments{Surface{1}; Delete;}{Curve{100:105}; Delete;}

Physical Surface("shale") = Surface{:};
Physical Curve("bedding") = {100:105};
