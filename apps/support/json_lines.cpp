#include "apps/support/json_lines.hpp"

#include <iostream>
#include <sstream>

#include "apps/support/files.hpp"
#include "apps/support/pipeline.hpp"
#include "apps/support/process.hpp"
#include "apps/support/ranks.hpp"
#include "instances/input.hpp"
#include "waypost/io.hpp"
#include "waypost/parallel.hpp"

namespace waypost::app {
namespace {

/// Without a time limit to share out, about this much of the input is in memory at once.
constexpr std::size_t kPartBytes = 256 << 20;
constexpr double kSecondsToReportTask = 2e-6;
constexpr double kSecondsForReasons = 0.04;
constexpr std::string_view kBlanks = " \t\r";

struct Line {
  std::int64_t number = 0;
  std::string text;  ///< The problem, and later its answer.
  std::vector<std::string> warnings;
  int code = 0;

  void fail(const std::exception& error) {
    code = static_cast<int>(code_of(error));
    text = format_error(code_of(error), "line " + std::to_string(number) + ": " + error.what());
  }
};

class LineReader {
 public:
  explicit LineReader(std::istream& stream) : input_(stream, INT64_MAX), stream_(&input_) {
    stream_.exceptions(std::ios::badbit);
  }

  /// Empty at the end.
  std::vector<Line> next_part(std::size_t most_bytes) {
    std::vector<Line> lines;
    std::string text;
    for (std::size_t bytes = 0; bytes < most_bytes && std::getline(stream_, text);) {
      // Lines may end in a lone CR. No one problem holds this sequence.
      for (std::size_t begin = 0, end = 0; end != std::string::npos; begin = end + 2) {
        end = text.find("}\r{", begin);
        std::string line = text.substr(begin, end == std::string::npos ? end : end + 1 - begin);
        ++number_;
        if (line.find_first_not_of(kBlanks) == std::string::npos) continue;
        bytes += line.size() + sizeof(Problem) + sizeof(Outcome);
        lines.push_back({number_, std::move(line)});
      }
    }
    return lines;
  }

 private:
  Input input_;
  std::istream stream_;
  std::int64_t number_ = 0;
};

Problem read_line(const LinesRun& run, Line& line) {
  ReadNotes notes;
  Problem problem = parse_problem(std::exchange(line.text, {}), {.json_only = true}, &notes);
  line.warnings = std::move(notes.warnings);
  problem.objective = run.objective.value_or(problem.objective);
  const SolveOptions& options = run.options.solve;
  fill_matrices(run.roads, false, options.stop, problem, line.warnings, options.deadline);
  return problem;
}

void write_line(const Problem& problem, const Outcome& outcome, const ExplainOptions& explaining,
                Line& line) {
  Report report = make_report(problem, outcome.value());
  find_reasons(problem, report, explaining);
  report.warnings = std::move(line.warnings);
  std::ostringstream out;
  write_report(problem, report, out);
  line.text = std::move(out).str();
}

/// Replaces each line's text with its answer.
void answer_part(const LinesRun& run, std::span<Line> lines) {
  const auto for_each_good = [&](const auto& action) {
    parallel_for(thread_count(run.options.solve.threads), std::ssize(lines), [&](std::int64_t at) {
      try {
        if (lines[at].code == 0) action(at);
      } catch (const std::exception& error) {
        lines[at].fail(error);
      }
    });
  };
  std::vector<Problem> problems(lines.size());
  for_each_good([&](std::int64_t at) { problems[at] = read_line(run, lines[at]); });

  BatchOptions options = run.options;
  ExplainOptions explaining;
  if (auto& deadline = options.solve.deadline) {
    double tasks = 0;
    for (const Problem& problem : problems) tasks += problem.tasks.size();
    const double writing = kSecondsToReportTask * tasks;
    *deadline -= after({}, writing + slack_for(writing, *deadline)).time_since_epoch();
    explaining.deadline = after(*deadline, kSecondsForReasons + writing / 2);
  }
  const std::vector<Outcome> outcomes = solve_batch(problems, options);
  for_each_good(
      [&](std::int64_t at) { write_line(problems[at], outcomes[at], explaining, lines[at]); });
}

/// Each rank answers every so many-th line, and all then have all answers.
void answer_together(const LinesRun& run, Cluster& cluster, std::span<Line> lines) {
  std::vector<Line> own;
  for (std::size_t at = cluster.rank(); at < lines.size(); at += cluster.size()) {
    own.push_back(std::move(lines[at]));
  }
  answer_part(run, own);
  MessageWriter writer;
  for (const Line& line : own) {
    writer.put(line.code);
    writer.put_list(line.text);
  }
  const std::vector<std::string> messages = cluster.exchange(writer.bytes());
  std::vector<MessageReader> readers(messages.begin(), messages.end());
  for (std::size_t at = 0; at < lines.size(); ++at) {
    lines[at].code = readers[at % readers.size()].take<int>();
    lines[at].text = readers[at % readers.size()].take_list<std::string>();
  }
}

struct Tally {
  std::int64_t problems = 0;
  std::int64_t failures = 0;
  Line first_failure;

  void write(std::span<const Line> lines, std::ostream& out) {
    for (const Line& line : lines) {
      out << line.text << (line.text.ends_with('\n') ? "" : "\n");
      if (line.code != 0 && failures++ == 0) first_failure = line;
    }
    out.flush();
    problems += std::ssize(lines);
  }
};

std::vector<Line> first_part(LineReader& reader, std::size_t most_bytes) {
  std::vector<Line> lines = reader.next_part(most_bytes);
  if (lines.empty()) throw InputError("the input is empty");
  const std::string& first = lines.front().text;
  const bool only_opens = first.find_first_not_of(" \t\r[{") == std::string::npos;
  if (only_opens || (lines.size() == 1 && first[first.find_first_not_of(kBlanks)] == '[')) {
    throw InputError(
        "is one JSON document, but batch takes JSON Lines: a whole problem on each line");
  }
  return lines;
}

Tally answer_alone(const LinesRun& run, std::istream& in, const OutputFile& output) {
  LineReader reader(in);
  const std::size_t most_bytes = run.time_limit ? SIZE_MAX : kPartBytes;
  std::vector<Line> lines = first_part(reader, most_bytes);
  Tally tally;
  output.write([&](std::ostream& out) {
    for (; out && !lines.empty(); lines = reader.next_part(most_bytes)) {
      answer_part(run, lines);
      tally.write(lines, out);
    }
  });
  return tally;
}

/// Enough lines to keep every thread, or the GPU, of every rank busy for a while.
std::size_t round_width(Cluster& cluster, const SolveOptions& options) {
  constexpr int kLinesForThread = 32;
  constexpr int kLinesForGpu = 4096;
  const int own = options.device == Device::gpu ? kLinesForGpu
                                                : kLinesForThread * thread_count(options.threads);
  std::size_t most = 1;
  for (const std::string& message : cluster.exchange(std::to_string(own))) {
    most = std::max<std::size_t>(most, std::stoi(message));
  }
  return most * cluster.size();
}

/// Rank 0 adds each round's answers to the output, so a lost rank loses one round only.
Tally answer_in_rounds(const LinesRun& run, Cluster& cluster, std::istream& in,
                       OutputFile& output) {
  LineReader reader(in);
  std::vector<Line> lines = first_part(reader, SIZE_MAX);
  Tally tally;
  const std::size_t width = round_width(cluster, run.options.solve);
  for (std::span<Line> left = lines; !left.empty();) {
    const std::span<Line> round = left.first(std::min(width, left.size()));
    LinesRun share = run;
    if (auto& deadline = share.options.solve.deadline) {
      const std::chrono::duration<double> time = *deadline - Clock::now();
      deadline = after(Clock::now(), time.count() * round.size() / left.size());
    }
    answer_together(share, cluster, round);
    left = left.subspan(round.size());
    if (cluster.rank() == 0) output.append([&](std::ostream& out) { tally.write(round, out); });
  }
  cluster.finish();
  return tally;
}

}  // namespace

int solve_lines(LinesRun run) {
  if (run.options.solve.device == Device::gpu) wake_gpu();
  if (std::error_code missing; std::filesystem::equivalent(run.input, run.output, missing)) {
    throw InputError(run.output + ": is named twice, and writing to it would replace the input");
  }
  Cluster* cluster = join_cluster();
  if (cluster != nullptr) {
    require_same_input(*cluster, fingerprint_of(run.input));
    keep_own_gpu(*cluster, run.options.solve);
  }
  OutputFile output(cluster == nullptr || cluster->rank() == 0 ? run.output : "");
  run.options.solve.stop = stop_on_signals();
  if (run.time_limit) run.options.solve.deadline = after(process_start(), *run.time_limit);
  run.roads.grace = 0;

  Tally tally;
  read_file(run.input, [&](std::istream& in) {
    tally = cluster != nullptr ? answer_in_rounds(run, *cluster, in, output)
                               : answer_alone(run, in, output);
  });
  if (tally.failures > 0) {
    std::cerr << "waypost: " << tally.failures << " of " << tally.problems
              << " problems failed, the first on line " << tally.first_failure.number << '\n';
  }
  return tally.first_failure.code;
}

}  // namespace waypost::app
