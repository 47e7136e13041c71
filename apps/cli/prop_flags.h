#pragma once

#include "cli/command.h"
#include "ossa/pipeline/props.h"

namespace ossa::cli {

/// `--attach` and `--hold`, whose requests go to `add_prop`.
inline void add_prop_flags(Command& command, std::vector<PropRequest>& requests) {
  const auto request = [&requests](bool held) {
    return [&requests, held](const std::string& it) { requests.push_back(prop_request(it, held)); };
  };
  command.option("--attach", "ITEM[@SOCKET]",
                 "Wear a rigid item at socket.back, socket.head, socket.belt.L or socket.belt.R; "
                 "may be repeated",
                 request(false), Option::Count::any);
  command.option("--hold", "ITEM[@SOCKET]",
                 "Close socket.hand.R or socket.hand.L round an item; may be repeated",
                 request(true), Option::Count::any);
}

}  // namespace ossa::cli
