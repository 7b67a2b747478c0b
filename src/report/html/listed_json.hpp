// Findings and clips as the pages list and play them, in one form for `check`, `diff` and `fix`.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "lint/result.hpp"
#include "report/html/recording_json.hpp"

namespace riglint {

/// A file's recordings, as the page numbers them.
class RecordingIndex {
 public:
  void add(const Recording& recording, PageImages& images) {
    places_.try_emplace({recording.clip_index, recording.variant}, json_.size());
    json_.push_back(recording_json(recording, images));
  }

  /// The one in that skin or scene, else in any; null for none.
  [[nodiscard]] Json place_of(std::optional<std::size_t> clip_index, const std::string& variant = "") const {
    auto found = places_.find({clip_index, variant});
    if (found == places_.end()) found = places_.lower_bound({clip_index, ""});
    return found != places_.end() && found->first.first == clip_index ? Json(found->second) : Json();
  }

  Json take() { return std::move(json_); }

 private:
  std::map<std::pair<std::optional<std::size_t>, std::string>, std::size_t> places_;
  Json json_ = Json::array();
};

/// A check whose finding is waived, or in the baseline, does not fail. But it did not pass.
class AcceptedStatuses {
 public:
  explicit AcceptedStatuses(const FileResult& file) {
    for (const Waived& waived : file.waived) add(waived.finding, "waived");
    for (const Finding& finding : file.baselined) add(finding, "baselined");
  }

  [[nodiscard]] std::string_view status_of(const ClipResult& clip, const CheckResult& check) const {
    auto found = statuses_.find({check.check, clip.index});
    if (found == statuses_.end()) found = statuses_.find({check.check, std::nullopt});
    return check.status == Status::failed || found == statuses_.end() ? status_name(check.status)
                                                                      : found->second;
  }

 private:
  void add(const Finding& finding, std::string_view status) {
    if (!finding.quiet) statuses_[{finding.check, finding.clip_index}] = status;
  }

  std::map<std::pair<std::string_view, std::optional<std::size_t>>, std::string_view> statuses_;
};

Json listed_finding_json(const Finding& finding, const RecordingIndex& recordings = {});
Json listed_clip_json(const ClipResult& clip, const AcceptedStatuses& accepted,
                      const RecordingIndex& recordings);

/// Adds to a page's data why each check matters, and what each curve is.
void describe_checks(Json& data);

}  // namespace riglint
