#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace mote::filter {

struct Token {
    enum class Type : std::uint8_t { symbol, name, quoted_name, number, end };

    Type type;
    std::string_view text;
    std::size_t offset;
};

/// The last is the end. `and` and `or` come out as `&&` and `||`.
std::vector<Token> tokens_of(std::string_view text);

}  // namespace mote::filter
