#include "apps/server/run.hpp"

#include <array>
#include <sstream>

#include "instances/report/json_stream.hpp"

namespace waypost::server {

std::string describe(const std::string& id, const Status& status) {
  constexpr std::array kNames{"reading", "refused",   "queued", "running",
                              "done",    "cancelled", "failed"};
  std::ostringstream out;
  JsonStream json(out);
  json.open('{');
  json.key("id").word(id);
  json.key("status").word(kNames.at(static_cast<int>(status.state)));
  json.key("progress").raw(format_quantity(status.progress));
  if (const Text& line = status.result.body) {
    json.key("result").raw(std::string_view(*line).substr(0, line->size() - 1));
  }
  json.close('}');
  json.finish();
  return std::move(out).str();
}

Run::Run(Kind kind, std::string client, std::string body, Claim claim)
    : kind(kind), client(std::move(client)), claim_(std::move(claim)) {
  work->body = std::move(body);
}

Status Run::status() const {
  const std::lock_guard lock(mutex_);
  return status_;
}

void Run::watch(Watcher watcher) {
  const std::lock_guard lock(mutex_);
  watchers_.push_back(std::move(watcher));
  notify();
}

void Run::publish(Status status) {
  const std::unique_ptr<Work> spent = status.is_final() ? std::move(work) : nullptr;
  const std::lock_guard lock(mutex_);
  status_ = std::move(status);
  if (status_.is_final()) {
    claim_.resize(is_kept_ && status_.result.body ? status_.result.body->size() : 0);
  }
  notify();
}

void Run::forget() {
  const std::lock_guard lock(mutex_);
  is_kept_ = false;
  if (status_.is_final()) claim_.resize(0);
}

void Run::mark_queued() {
  const std::lock_guard lock(mutex_);
  if (status_.state == State::reading) status_.state = State::queued;
  notify();
}

void Run::set_progress(double progress) {
  const std::lock_guard lock(mutex_);
  status_.progress = progress;
}

void Run::notify() {
  std::vector<Watcher> interested;
  for (Watcher& watcher : watchers_) {
    if (watcher(status_)) interested.push_back(std::move(watcher));
  }
  watchers_ = std::move(interested);
}

}  // namespace waypost::server
