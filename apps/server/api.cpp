#include "apps/server/api.hpp"

#include <strings.h>

#include <algorithm>
#include <random>

namespace waypost::server {
namespace {

using app::Clock;

constexpr int kMaxKept = 100'000;

constexpr std::string_view kHealthProblem = R"({
  "vehicles": [{"id": 1, "start_index": 0, "end_index": 0}],
  "jobs": [{"id": 1, "location_index": 1}, {"id": 2, "location_index": 2}],
  "matrices": {"car": {"durations": [[0, 3, 4], [3, 0, 5], [4, 5, 0]]}}})";

/// Removes `prefix`, in any letter case, if `text` begins with it.
bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (text.size() < prefix.size()) return false;
  if (strncasecmp(text.data(), prefix.data(), prefix.size()) != 0) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Takes as long wherever the first difference is.
bool bears(std::string_view authorization, const std::string& token) {
  if (!take_prefix(authorization, "Bearer ")) return false;
  while (take_prefix(authorization, " ")) continue;
  std::size_t difference = authorization.size() ^ token.size();
  for (std::size_t at = 0; at < authorization.size(); ++at) {
    difference |= static_cast<unsigned char>(authorization[at] ^ token[at % token.size()]);
  }
  return difference == 0;
}

/// 128 bits that cannot be guessed.
std::string new_id() {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::random_device random;
  std::string id;
  while (id.size() < 32) {
    for (unsigned bits = random(), digit = 0; digit < 8; ++digit, bits /= 16) {
      id += kDigits[bits % 16];
    }
  }
  return id;
}

Response with_header(Response response, const std::string& name, const std::string& value) {
  response.headers.emplace_back(name, value);
  return response;
}

Run::Watcher answer_when_final(const std::shared_ptr<Reply>& reply, bool with_body) {
  return [reply, with_body](const Status& status) {
    if (status.is_final()) reply->send(with_body ? status.result : Response{status.result.status});
    return !status.is_final();
  };
}

Run::Watcher stream_plans(const std::string& id, const std::shared_ptr<Reply>& reply) {
  return [id, reply, sent = Text()](const Status& status) mutable {
    if (reply->is_gone()) return false;
    const bool last = status.is_final();
    if (std::exchange(sent, status.result.body) != status.result.body || last) {
      const std::string name = last ? "end" : "plan";
      reply->send_event("event: " + name + "\ndata: " + describe(id, status) + "\n", last);
    }
    return !last;
  };
}

}  // namespace

Api::Api(const Settings& settings)
    : settings_(settings), base_(settings.base_path), dispatcher_(settings) {
  if (!base_.starts_with('/')) base_.insert(base_.begin(), '/');
  if (base_.ends_with('/')) base_.pop_back();
}

Api::Path Api::parse(std::string_view target) const {
  target = target.substr(0, target.find('?'));
  while (target.starts_with("//")) target.remove_prefix(1);
  if (target.ends_with('/')) target.remove_suffix(1);
  if (!take_prefix(target, base_)) return {};
  if (target.empty()) return {Action::solve, {"POST"}};
  if (target == "/health") return {Action::health, {"GET", "HEAD"}};
  if (target == "/solves") return {Action::submit, {"POST"}};
  if (!take_prefix(target, "/solves/")) return {};
  const std::string id(target.substr(0, target.find('/')));
  target.remove_prefix(id.size());
  if (target.empty()) return {Action::poll, {"GET", "DELETE"}, id};
  if (target == "/stream") return {Action::stream, {"GET"}, id};
  if (target == "/cancel") return {Action::cancel, {"POST"}, id};
  return {};
}

bool Api::allows(const std::string& origin) const {
  return std::ranges::any_of(settings_.origins, [&](const std::string& allowed) {
    return allowed == "*" || allowed == origin || allowed == origin + "/";
  });
}

Headers Api::cors_headers(const Head& head) const {
  if (settings_.origins.empty()) return {};
  Headers headers{{"Vary", "Origin"}};
  const bool open = allows("*");
  if (!open && !allows(head.origin)) return headers;
  headers.emplace_back("Access-Control-Allow-Origin", open ? "*" : head.origin);
  headers.emplace_back("Access-Control-Expose-Headers", "Location, Retry-After");
  if (head.method == "OPTIONS") {
    headers.emplace_back("Access-Control-Allow-Methods", "GET, POST, DELETE");
    headers.emplace_back("Access-Control-Allow-Headers",
                         "Accept, Authorization, Content-Type, X-Requested-With");
  }
  return headers;
}

std::optional<Response> Api::screen(const Head& head) const {
  const auto refuse = [](int status, const std::string& why) {
    return refusal(status, ErrorCode::input, why);
  };
  const Path path = parse(head.target);
  if (path.action == Action::none) {
    return refuse(404, "no such path; POST a problem to " + base_ + "/");
  }
  if (std::ranges::count(path.methods, head.method) == 0) {
    std::string methods;
    for (const std::string_view method : path.methods) methods.append(method).append(", ");
    methods += "OPTIONS";
    const bool asks = head.method == "OPTIONS";
    return with_header(asks ? Response{204} : refuse(405, "this path takes " + methods), "Allow",
                       methods);
  }
  if (!settings_.token.empty() && path.action != Action::health &&
      !bears(head.authorization, settings_.token)) {
    return with_header(refuse(401, "the bearer token is missing or wrong"), "WWW-Authenticate",
                       "Bearer");
  }
  // Any web page may post a form to any address. JSON it may post only after asking.
  std::string_view type = head.content_type;
  const bool has_problem = path.action == Action::solve || path.action == Action::submit;
  if (has_problem && !head.origin.empty() && !allows(head.origin) &&
      !take_prefix(type, "application/json")) {
    return refuse(415, "a web page must send Content-Type: application/json");
  }
  if (!head.content_encoding.empty() && head.content_encoding != "identity") {
    return refuse(415, "the body must not be compressed");
  }
  if (draining_ && path.id.empty()) return try_later("the server is shutting down", 503);
  return std::nullopt;
}

std::optional<Response> Api::screen_size(std::uint64_t bytes) const {
  if (bytes > settings_.max_body) {
    return refusal(
        413, ErrorCode::too_large,
        "the body is larger than the limit of " + std::to_string(settings_.max_body) + " bytes");
  }
  if (bytes > kSmallBody && held_ > settings_.max_held) {
    return try_later("the server holds too many large requests");
  }
  return std::nullopt;
}

void Api::handle(const Head& head, std::string body, Claim claim,
                 const std::shared_ptr<Reply>& reply) {
  const Path path = parse(head.target);
  const auto run_of = [&](Run::Kind kind) {
    return std::make_shared<Run>(kind, head.client, std::move(body), std::move(claim));
  };
  if (path.action == Action::submit) return submit(run_of(Run::Kind::asynchronous), reply);
  if (path.action != Action::solve && path.action != Action::health) {
    return handle_kept(head, path, reply);
  }
  const bool is_check = path.action == Action::health;
  if (is_check) body = kHealthProblem;
  const std::shared_ptr<Run> run = run_of(is_check ? Run::Kind::health : Run::Kind::blocking);
  run->watch(answer_when_final(reply, !is_check));
  start(run, *reply);
}

void Api::start(const std::shared_ptr<Run>& run, Reply& reply) {
  reply.on_leave([this, weak = std::weak_ptr(run)] {
    if (const std::shared_ptr<Run> abandoned = weak.lock()) dispatcher_.cancel(*abandoned);
  });
  dispatcher_.submit(run);
}

/// Answers once the problem is read, so that a bad one is refused as a blocking request is.
void Api::submit(const std::shared_ptr<Run>& run, const std::shared_ptr<Reply>& reply) {
  if (kept_.size() >= kMaxKept || held_ > settings_.max_held) {
    return reply->send(try_later("the server holds too many solves; delete finished ones"));
  }
  const std::string id = new_id();
  kept_.emplace(id, Kept{run});
  run->watch([id, reply, location = base_ + "/solves/" + id](const Status& status) {
    if (status.state == State::reading) return true;
    reply->send(status.state == State::refused
                    ? status.result
                    : Response{202, share(describe(id, status)), {{"Location", location}}});
    return false;
  });
  start(run, *reply);
}

void Api::handle_kept(const Head& head, const Path& path, const std::shared_ptr<Reply>& reply) {
  const auto found = kept_.find(path.id);
  if (found == kept_.end()) {
    return reply->send(refusal(404, ErrorCode::input, "no such solve; it may have expired"));
  }
  Kept& kept = found->second;
  if (path.action == Action::stream) {
    reply->start_events();
    return kept.run->watch(stream_plans(path.id, reply));
  }
  if (head.method != "GET") dispatcher_.cancel(*kept.run);
  if (head.method == "DELETE") {
    kept.run->forget();
    kept_.erase(found);
    return reply->send({204});
  }
  if (path.action == Action::cancel) {
    return kept.run->watch([id = path.id, reply](const Status& status) {
      if (status.is_final()) reply->send({200, share(describe(id, status))});
      return !status.is_final();
    });
  }
  const Status status = kept.run->status();
  kept.fetched = status.is_final();
  reply->send({200, share(describe(path.id, status))});
}

void Api::forget_old() {
  const Clock::time_point now = Clock::now();
  for (auto entry = kept_.begin(); entry != kept_.end();) {
    Kept& kept = entry->second;
    bool expired = kept.ended && now >= app::after(*kept.ended, settings_.keep_seconds);
    if (!kept.ended) {
      const Status status = kept.run->status();
      if (status.is_final()) kept.ended = now;
      expired = status.state == State::refused;
    }
    entry = expired ? kept_.erase(entry) : std::next(entry);
  }
}

bool Api::owes_results() const {
  constexpr std::chrono::seconds kTimeToFetch(2);
  const Clock::time_point now = Clock::now();
  return std::ranges::any_of(kept_, [&](const auto& entry) {
    const Kept& kept = entry.second;
    return !kept.fetched && now < kept.ended.value_or(now) + kTimeToFetch;
  });
}

}  // namespace waypost::server
