#include "project/prepare_variant.hpp"

#include <memory>

#include "support/error.hpp"

namespace riglint {

PreparedRig prepare_variant(const Target& target, const LintOptions& options, const RigLoader& load,
                            const ReadOptions& read) {
  Rig rig = load(read);
  if (!read.variant || rig.variant.kind != Variant::Kind::scene) {
    return prepare_loaded(target, options, std::move(rig));
  }
  auto without_tables = std::make_shared<Config>(*target.config);
  without_tables->contacts = {};
  without_tables->deformers = {};
  const auto prepare = [&](bool has_clip_files, bool has_tables) {
    Target fitted = target;
    if (!has_clip_files) fitted.clip_files.emplace();
    if (!has_tables) fitted.config = without_tables;
    PreparedRig prepared = prepare_loaded(fitted, options, rig);
    prepared.rig.notices = rig.notices;  // the others would be of a set-up that is not meant for it
    return prepared;
  };
  for (const auto& [has_clip_files, has_tables] :
       {std::pair(true, true), std::pair(true, false), std::pair(false, true)}) {
    try {
      return prepare(has_clip_files, has_tables);
    } catch (const InputError&) {
      continue;
    }
  }
  return prepare(false, false);
}

}  // namespace riglint
