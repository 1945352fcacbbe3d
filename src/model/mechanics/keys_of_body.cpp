#include "src/model/draft.hpp"

namespace cleave {
namespace {

/// Refuses the key in each table of that name.
void refuse_key(const Draft& draft, const char* name, const char* key, const char* cause, const char* cure) {
  const auto found = draft.root.find(name);
  if (!found) return;
  for (const Entry& table : found->value().is<Value::List>() ? draft.root.tables(name) : std::vector{*found}) {
    if (const auto entry = table.find(key)) entry->refuse(cause, cure);
  }
}

}  // namespace

void check_keys_of_body(Draft& draft) {
  if (!draft.problem.is_solid()) {
    for (const char* key : {"displacement_z", "velocity_z"})
      refuse_key(draft, "boundary", key, "the mesh is plane, and has no z", "Remove it, or give a mesh of tetrahedra");
    return;
  }
  for (const char* key : {"plane", "thickness"})
    refuse_key(draft, "model", key, "it belongs to a plane body, and the mesh is a solid", "Remove it");
  for (const char* key : {"from", "to"})
    refuse_key(draft, "notch", key, "a line cannot notch a solid",
               R"(Select its faces with on, or with where, as in "abs(y - 0.002) < 1e-9 and x < 0.002")");
  refuse_key(draft, "notch", "width", "a notch in a solid cannot stand for a gap",
             "Remove it, or leave the gap in the mesh");
}

}  // namespace cleave
