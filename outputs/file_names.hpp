#pragma once

#include <array>

/// What a result folder holds, by path from that folder.
namespace cleave::file_names {

inline constexpr const char* kMarker = ".cleave";
inline constexpr const char* kCase = "case.toml";
inline constexpr const char* kCheckpoint = "checkpoint";
inline constexpr const char* kHistory = "history.csv";
inline constexpr const char* kCollection = "frames.pvd";
inline constexpr const char* kFrameFolder = "frames";
inline constexpr const char* kFrameLog = "frames/frames.log";
inline constexpr const char* kSummary = "summary.json";
inline constexpr const char* kCracks = "cracks.csv";
inline constexpr const char* kFragments = "fragments.csv";
inline constexpr const char* kFragmentSizes = "fragment_sizes.csv";
inline constexpr const char* kPicture = "cracks.png";
inline constexpr const char* kDeformedPicture = "deformed.png";
inline constexpr const char* kReport = "report.html";
// Of a structure.
inline constexpr const char* kNodes = "nodes.csv";
inline constexpr const char* kMembers = "members.csv";
inline constexpr const char* kMembranes = "membranes.csv";
inline constexpr const char* kReactions = "reactions.csv";
inline constexpr const char* kConvergence = "convergence.csv";
inline constexpr const char* kStructure = "structure.vtu";

/// Written as the run goes. The checkpoint and the collection come first, since they refer to the others.
inline constexpr std::array kRunning{kCheckpoint, kCollection, kHistory, kFrameLog};
/// Written when it stops.
inline constexpr std::array kFinal{kSummary,         kCracks,      kFragments, kFragmentSizes, kPicture,
                                   kDeformedPicture, kReport,      kNodes,     kMembers,       kMembranes,
                                   kReactions,       kConvergence, kStructure};

}  // namespace cleave::file_names
