#include "report/probe/probe_report.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "report/html/page.hpp"
#include "report/text_lines.hpp"
#include "report/wording.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

std::string worst_frame_text(const WorstFrame& worst) {
  return worst.clip_index ? fmt::format("in {}, frame {}", worst.clip, worst.frame) : "at rest";
}

/// A line for each measure.
std::vector<Fact> facts_of(const FileProbe& file, const ProbedNode& node) {
  constexpr double least_told_share = 0.001;
  constexpr double least_told_skew_deg = 0.1;
  std::vector<Fact> facts{
      {"feet:", std::abs(node.lift) < least_told_share
                    ? "stay planted"
                    : fmt::format("{} by {} of the height", node.lift > 0 ? "lift" : "sink",
                                  share_text(std::abs(node.lift)))},
      {"skew:", node.skew_deg.value < least_told_skew_deg
                    ? "none"
                    : fmt::format("{:.1f}° on {} {}; moves the picture by up to {}", node.skew_deg.value,
                                  node.skew_deg.node, worst_frame_text(node.skew_deg),
                                  share_text(node.displacement.value))}};
  if (node.engine_gap) {
    facts.push_back({fmt::format("{}:", engine_title(file.engine.engine)),
                     node.engine_gap->value < least_told_share
                         ? "draws it as the file does"
                         : fmt::format("off by {} {}", share_text(node.engine_gap->value),
                                       worst_frame_text(*node.engine_gap))});
  }
  if (!node.drawbacks.empty()) facts.push_back({"but:", join(node.drawbacks, "; ")});
  return facts;
}

void write_figure(const FileProbe& file, const ProbedFigure& figure, TextLines& lines) {
  for (const ProbedNode& node : figure.nodes) {
    const bool is_safe = node.drawbacks.empty();
    lines.labelled(2, is_safe ? "safe  " : "unsafe", is_safe ? Tone::good : Tone::doubtful, node.path);
    for (const Fact& fact : facts_of(file, node)) lines.labelled(9, fact.label, fact.tone, fact.text);
  }
  if (figure.nodes.empty()) lines.heading(2, "note:", Tone::note, "no one node carries half of it");
  const Recommendation said = recommendation_for(file, figure);
  lines.blank();
  lines.heading(2, "recommendation:", Tone::title, said.text);
  if (said.code.empty()) return;
  lines.blank();
  lines.code(4, said.code);
}

std::string probe_text_report(const ProbeRun& run, const ReportOptions& options) {
  TextLines lines(options);
  for (const FileProbe& file : run.files) {
    const auto heading = [&](const std::string& more) {
      if (!lines.text().empty()) lines.blank();
      lines.heading(0, path_to_start_a_line(file.path), Tone::title, more);
    };
    if (file.error && options.file_errors) {
      heading("");
      lines.heading(2, "error:", Tone::bad, file.error->message);
    }
    for (const ProbedFigure& figure : file.figures) {
      heading(fmt::format("({}squashed to {})", file.figures.size() > 1 ? figure.name + ", " : "",
                          rounded(run.amount)));
      if (&figure == file.figures.data()) {
        for (const std::string& notice : file.notices) lines.heading(2, "note:", Tone::note, notice);
      }
      write_figure(file, figure, lines);
    }
  }
  return lines.text();
}

Json probed_node_json(const ProbedFigure& figure, const ProbedNode& node) {
  Json out{{"node", node.name},
           {"path", node.path},
           {"figure", figure.name},
           {"safe", node.drawbacks.empty()},
           {"share", json_number(node.share, 4)},
           {"lift", json_number(std::abs(node.lift) < 1e-6 ? 0 : node.lift)},
           {"skew_deg", json_number(node.skew_deg.value)},
           {"displacement", json_number(node.displacement.value)},
           {"scales_collider", node.scales_collider},
           {"drawbacks", node.drawbacks}};
  if (node.skew_deg.value > 0) out["skew_node"] = node.skew_deg.node;
  if (node.skew_deg.clip_index) {
    out["skew_clip"] = node.skew_deg.clip;
    out["skew_frame"] = node.skew_deg.frame;
  }
  if (node.engine_gap) out["engine_difference"] = json_number(node.engine_gap->value);
  return out;
}

Json recommendation_json(const FileProbe& file, const ProbedFigure& figure) {
  const SquashAdvice& advice = figure.advice;
  const Recommendation said = recommendation_for(file, figure);
  Json out{{"figure", figure.name}, {"text", said.text}};
  if (advice.node) out["path"] = figure.nodes[*advice.node].path;
  if (!advice.needs_parent.empty()) {
    Json& parent = out["new_parent"] = {{"of", advice.needs_parent}, {"at", Json::array()}};
    for (int i = 0; i < file.dimensions; ++i) parent["at"].push_back(json_number(advice.parent_at[i]));
    if (!advice.parent_under.empty()) parent["under"] = advice.parent_under;
  }
  if (!said.code.empty()) out.update({{"language", said.language}, {"code", said.code}});
  return out;
}

std::string probe_json_report(const ProbeRun& run, const ReportOptions& /*options*/) {
  Json files = Json::array();
  for (const FileProbe& file : run.files) {
    Json out{{"path", file.path},
             {"nodes", Json::array()},
             {"recommendations", Json::array()},
             {"notices", file.notices}};
    if (file.error) out["error"] = {{"code", file.error->code}, {"message", file.error->message}};
    if (file.engine.engine != Engine::none) out["engine"] = engine_name(file.engine.engine);
    for (const ProbedFigure& figure : file.figures) {
      for (const ProbedNode& node : figure.nodes) out["nodes"].push_back(probed_node_json(figure, node));
      out["recommendations"].push_back(recommendation_json(file, figure));
    }
    files.push_back(std::move(out));
  }
  return json_text({{"schema_version", 1}, {"amount", json_number(run.amount)}, {"files", std::move(files)}});
}

Json card_json(const FileProbe& file, const ProbedNode& node, const ProbePictures* pictures) {
  Json card{{"name", node.name},
            {"path", node.path},
            {"safe", node.drawbacks.empty()},
            {"facts",
             array_of(facts_of(file, node), [](const Fact& fact) { return fact.label + ' ' + fact.text; })}};
  if (pictures == nullptr) return card;
  card.update({{"rest", pictures->at_rest}, {"pivot", pictures->pivot}, {"floor", pictures->feet_level}});
  if (!pictures->most_skewed.empty()) {
    card.update({{"skewed", pictures->most_skewed}, {"when", worst_frame_text(node.displacement)}});
  }
  return card;
}

std::string probe_html_report(const ProbeRun& run, const ReportOptions& /*options*/) {
  Json sections = Json::array();
  for (const FileProbe& file : run.files) {
    if (file.error) {
      sections.push_back({{"title", file.path}, {"notes", {file.error->message}}, {"cards", Json::array()}});
    }
    for (std::size_t f = 0; f < file.figures.size(); ++f) {
      const ProbedFigure& figure = file.figures[f];
      Json cards = Json::array();
      for (std::size_t n = 0; n < figure.nodes.size(); ++n) {
        cards.push_back(
            card_json(file, figure.nodes[n], file.pictures[f].empty() ? nullptr : &file.pictures[f][n]));
      }
      sections.push_back({{"title", file.figures.size() > 1 ? file.path + ": " + figure.name : file.path},
                          {"notes", file.notices},
                          {"cards", std::move(cards)},
                          {"advice", recommendation_json(file, figure)}});
    }
  }
  return filled_page(
      probe_page,
      {{"amount", run.amount}, {"amounts", run.drawn_amounts}, {"sections", std::move(sections)}});
}

}  // namespace

std::span<const FormatOf<ProbeRun>> all_probe_formats() {
  static constexpr std::array<FormatOf<ProbeRun>, 3> formats{
      {{"text", probe_text_report}, {"json", probe_json_report}, {"html", probe_html_report}}};
  return formats;
}

}  // namespace riglint
