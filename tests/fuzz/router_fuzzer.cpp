// Any reply is refused with a RoutingError, or gives a table of the right size or a polyline.
#include <cstdlib>

#include "instances/roads/polyline.hpp"
#include "instances/roads/protocol.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace waypost;
  const HttpReply reply{size % 5 == 0 ? 400 : 200, std::string(bytes, bytes + size)};
  const TableQuery query{{{}, {}}, {{}, {}}, true};
  for (const char* kind : {"osrm", "valhalla", "ors"}) {
    try {
      if (size % 2 == 0) {
        const Table table = Protocol::of(kind).read_table(reply, query);
        if (table.durations.size() != 4 || table.distances.size() != 4) std::abort();
      } else {
        decode_polyline(encode_polyline(Protocol::of(kind).read_route(reply)), 1e5);
      }
    } catch (const RoutingError&) {
      continue;
    }
  }
  return 0;
}
