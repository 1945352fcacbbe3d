#pragma once

#include "kernels/materials/drucker_prager.hpp"
#include "kernels/materials/johnson_cook.hpp"
#include "kernels/materials/law_list.hpp"
#include "kernels/materials/neo_hookean.hpp"
#include "kernels/materials/von_mises.hpp"

namespace cleave {

using BulkLaws = LawList<NeoHookean, VonMises, JohnsonCook, DruckerPrager>;

}  // namespace cleave
