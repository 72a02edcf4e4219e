// Accepting connections until a signal comes, and draining after it.
#include <sys/resource.h>

#include "apps/server/connection.hpp"

namespace waypost::server {
namespace {

using app::Clock;
using Tcp = asio::ip::tcp;

class Listener {
 public:
  explicit Listener(const Settings& settings) : settings_(settings), api_(settings) {}

  [[noreturn]] void run() {
    listen();
    accept();
    await_signal();
    tick();
    while (true) {
      try {
        context_.run();
      } catch (const std::exception& error) {  // Such as no memory for a body: that client is lost.
        std::cerr << "waypost: " << error.what() << '\n';
      }
    }
  }

 private:
  void listen() {
    const std::string port = std::to_string(settings_.port);
    try {
      const Tcp::endpoint wanted = *Tcp::resolver(context_).resolve(settings_.host, port).begin();
      acceptor_ = {context_.get_executor(), wanted};
    } catch (const boost::system::system_error& error) {
      throw std::runtime_error("cannot listen on " + settings_.host + ", port " + port + ": " +
                               error.code().message());
    }
    const Tcp::endpoint bound = acceptor_.local_endpoint();
    if (!bound.address().is_loopback() && settings_.token.empty()) {
      app::print_warnings({"anyone who can reach this address may use the server; see --token"});
    }
    std::cout << "listening on http://" << bound << api_.base() << "/" << std::endl;
  }

  void accept() {
    acceptor_.async_accept([this](const Error& error, Socket socket) {
      if (error) {  // Out of file descriptors, most likely.
        retry_timer_.expires_after(std::chrono::milliseconds(50));
        return retry_timer_.async_wait([this](const Error& /*error*/) { accept(); });
      }
      accept();
      const bool is_one_too_many = counts_.open >= settings_.max_connections;
      std::make_shared<Connection>(std::move(socket), settings_, api_, counts_)
          ->start(is_one_too_many);
    });
  }

  /// A second signal ends the wait for running solves, unless it is an echo of the first.
  void await_signal() {
    signals_.async_wait([this](const Error& /*error*/, int /*signal*/) {
      const Clock::time_point now = Clock::now();
      if (!api_.is_draining()) {
        api_.start_draining();
        signalled_ = now;
        cancel_at_ = app::after(now, settings_.drain_seconds);
      } else if (now > signalled_ + std::chrono::milliseconds(200)) {
        cancel_at_ = std::min(cancel_at_, now);
      }
      await_signal();
      tick();
    });
  }

  void tick() {
    constexpr std::chrono::seconds kTimeToAnswer(5);
    api_.forget_old();
    if (api_.is_draining()) {
      const Clock::time_point now = Clock::now();
      if (now >= cancel_at_) api_.cancel_all();
      const bool idle = counts_.busy == 0 && !api_.owes_results();
      if (idle || now >= cancel_at_ + kTimeToAnswer) app::leave(0);
    }
    tick_timer_.expires_after(std::chrono::milliseconds(api_.is_draining() ? 20 : 500));
    tick_timer_.async_wait([this](const Error& error) {
      if (!error) tick();
    });
  }

  const Settings& settings_;
  Counts counts_;
  Api api_;
  asio::io_context context_;
  asio::basic_socket_acceptor<Tcp, asio::io_context::executor_type> acceptor_{context_};
  asio::signal_set signals_{context_, SIGINT, SIGTERM};
  asio::steady_timer retry_timer_{context_};
  asio::steady_timer tick_timer_{context_};
  Clock::time_point signalled_;
  Clock::time_point cancel_at_;
};

}  // namespace

void serve(const Settings& settings) {
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  const Device device = settings.defaults.options.device;
  if (device == Device::gpu) require_gpu();
  if (device == Device::automatic) wake_gpu();
  Listener(settings).run();
}

}  // namespace waypost::server
