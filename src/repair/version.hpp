// Nothing is written until every repair is proved, so each version of a rig is its files as they would be.
#pragma once

#include <utility>

#include "lint/result.hpp"
#include "measure/rig_facts.hpp"
#include "support/overlay_files.hpp"

namespace riglint {

/// A rig's files after some repairs, and what they read and lint as.
struct RepairedVersion {
  RepairedVersion(OverlayFiles its_files, Rig its_rig, const Roles& roles)
      : files(std::move(its_files)), rig(std::move(its_rig)), facts(rig, roles) {}
  RepairedVersion(const RepairedVersion&) = delete;
  RepairedVersion& operator=(const RepairedVersion&) = delete;

  OverlayFiles files;
  Rig rig;
  RigFacts facts;
  FileResult linted;
};

}  // namespace riglint
