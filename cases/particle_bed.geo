// 56 round grains in staggered rows, in a box of 18 x 13.5 millimeters. Sines of large arguments stand in for random
// sizes and shifts.
SetFactory("OpenCASCADE");
Mesh.Algorithm = 5;  // Delaunay, whose facets favor no direction

For row In {0:6}
  For column In {0:7}
    grain = 8 * row + column + 1;
    radius = 0.98 + 0.06 * Sin(37 * grain * grain);
    shift = (1.04 - radius) * Sin(53 * grain * grain);
    Disk(grain) = {1.06 + 2.11 * (column + (row % 2) / 2) + shift, 1.06 + 1.89 * row, 0, radius};
    Physical Surface(Sprintf("grain%g", grain)) = {grain};
  EndFor
EndFor
