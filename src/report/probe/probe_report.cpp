#include "report/probe/probe_report.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <sstream>

#include "report/html/page.hpp"
#include "report/text_lines.hpp"
#include "report/wording.hpp"

namespace riglint {
namespace {

std::string moment_text(const WorstFrame& worst) {
  return worst.clip_index ? fmt::format("in {}, frame {}", worst.clip, worst.frame) : "at rest";
}

/// A line for each measure.
std::vector<std::string> facts_of(const FileProbe& file, const ProbedNode& node) {
  constexpr double least_told_share = 0.001;
  constexpr double least_told_skew_deg = 0.1;
  std::vector<std::string> facts{
      std::abs(node.lift) < least_told_share
          ? "feet: stay planted"
          : fmt::format("feet: {} by {} of the height", node.lift > 0 ? "lift" : "sink",
                        share_text(std::abs(node.lift))),
      node.skew_deg.value < least_told_skew_deg
          ? "skew: none"
          : fmt::format("skew: {:.1f}° on {} {}; moves the picture by up to {}", node.skew_deg.value,
                        node.skew_deg.node, moment_text(node.skew_deg), share_text(node.displacement.value))};
  if (node.engine_gap) {
    facts.push_back(fmt::format("{}: {}", engine_title(file.engine.engine),
                                node.engine_gap->value < least_told_share
                                    ? "draws it as the file does"
                                    : fmt::format("off by {} {}", share_text(node.engine_gap->value),
                                                  moment_text(*node.engine_gap))));
  }
  if (!node.drawbacks.empty()) facts.push_back("but: " + join(node.drawbacks, "; "));
  return facts;
}

std::string figure_text(const FileProbe& file, const ProbedFigure& figure, const ReportOptions& options) {
  const auto color = [&](std::string_view code) { return options.color ? code : ""; };
  std::string text;
  for (const ProbedNode& node : figure.nodes) {
    const bool is_safe = node.drawbacks.empty();
    text +=
        text_line(2, is_safe ? "safe  " : "unsafe", color(is_safe ? ansi::green : ansi::yellow), node.path);
    for (const std::string& fact : facts_of(file, node)) text += text_line(9, fact, "", "");
  }
  if (figure.nodes.empty()) text += text_line(2, "no one node carries half of it", "", "");
  const Recommendation said = recommendation_for(file, figure);
  text += "\n" + text_line(2, "recommendation:", color(ansi::bold), said.text);
  std::istringstream lines(said.code);
  if (!said.code.empty()) text += '\n';
  for (std::string line; std::getline(lines, line);) text += line.empty() ? "\n" : "    " + line + "\n";
  return text;
}

std::string probe_text_report(const ProbeRun& run, const ReportOptions& options) {
  std::vector<std::string> blocks;
  for (const FileProbe& file : run.files) {
    const auto heading = [&](const std::string& more) {
      return text_line(0, path_to_start_a_line(file.path), options.color ? ansi::bold : "", more);
    };
    if (file.error && options.file_errors) {
      blocks.push_back(heading("") +
                       text_line(2, "error:", options.color ? ansi::red : "", file.error->message));
    }
    for (const ProbedFigure& figure : file.figures) {
      std::string text = heading(fmt::format(
          "({}squashed to {})", file.figures.size() > 1 ? figure.name + ", " : "", rounded(run.amount)));
      if (&figure == file.figures.data()) {
        for (const std::string& notice : file.notices) {
          text += text_line(2, "note:", options.color ? ansi::cyan : "", notice);
        }
      }
      blocks.push_back(text + figure_text(file, figure, options));
    }
  }
  return join(blocks, "\n");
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
            {"facts", facts_of(file, node)}};
  if (pictures == nullptr) return card;
  card.update({{"rest", pictures->at_rest}, {"pivot", pictures->pivot}, {"floor", pictures->feet_level}});
  if (!pictures->most_skewed.empty()) {
    card.update({{"skewed", pictures->most_skewed}, {"when", moment_text(node.displacement)}});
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
