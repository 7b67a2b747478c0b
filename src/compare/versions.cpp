#include "compare/versions.hpp"

#include "simulate/borrow/binding.hpp"

namespace riglint {

Versions::Versions(const RigFacts& old_facts, const RigFacts& new_facts) : facts_{&old_facts, &new_facts} {
  const borrow::Basis basis = borrow::world_basis(new_facts.rig(), old_facts.rig());
  to_old_ = {Mat3{1.0}, basis.donor_from_rig * basis.size};
}

bool is_unnamed(std::string_view name) {
  return name.size() > 1 && name[0] == '#' && name.find_first_not_of("0123456789", 1) == std::string::npos;
}

}  // namespace riglint
