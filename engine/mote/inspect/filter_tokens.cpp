#include <array>
#include <cctype>

#include <mote/core/detail/names.hpp>
#include <mote/inspect/filter.hpp>
#include <mote/inspect/filter_tokens.hpp>

namespace mote::filter {
namespace {

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_in_word(char letter) {
    const auto byte = static_cast<unsigned char>(letter);
    return std::isalnum(byte) != 0 || byte >= 0x80 || letter == '_' || letter == '.' || letter == ':';
}

/// Reads the name or number that begins at `start`. A number may have a signed exponent, as in 1e-3.
Token word_at(std::string_view text, std::size_t start) {
    const std::string_view rest = text.substr(start);
    const bool is_number = is_digit(rest[0]) || (rest.size() > 1 && rest[0] == '.' && is_digit(rest[1]));
    const bool is_decimal = is_number && !rest.starts_with("0x") && !rest.starts_with("0X");
    std::size_t end = 1;
    const auto is_exponent_sign = [&] {
        return is_decimal && (rest[end] == '-' || rest[end] == '+') &&
               (rest[end - 1] == 'e' || rest[end - 1] == 'E');
    };
    while (end < rest.size() && (is_in_word(rest[end]) || is_exponent_sign())) ++end;
    return {is_number ? Token::Type::number : Token::Type::name, rest.substr(0, end), start};
}

Token token_at(std::string_view text, std::size_t start) {
    const std::string_view rest = text.substr(start);
    if (is_in_word(rest[0])) return word_at(text, start);
    if (rest[0] == '`' || rest[0] == '"' || rest[0] == '\'') {
        const std::size_t closing = rest.find(rest[0], 1);
        if (closing == std::string_view::npos) throw FilterError(text, start, "this quote is never closed");
        return {Token::Type::quoted_name, rest.substr(0, closing + 1), start};
    }
    constexpr std::array<std::string_view, 20> symbols{"&&", "||", "<=", ">=", "==", "!=", ">>",
                                                       "<",  ">",  "!",  "&",  "|",  "+",  "-",
                                                       "*",  "/",  "%",  "(",  ")",  ","};
    for (const std::string_view symbol : symbols) {
        if (rest.starts_with(symbol)) return {Token::Type::symbol, symbol, start};
    }
    throw FilterError(text, start,
                      rest[0] == '=' ? "write == to compare" : "this sign has no meaning in a filter");
}

}  // namespace

std::vector<Token> tokens_of(std::string_view text) {
    std::vector<Token> tokens;
    for (std::size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos;) {
        Token& token = tokens.emplace_back(token_at(text, at));
        at += token.text.size();
        for (const auto& [word, symbol] : {std::pair{"and", "&&"}, {"or", "||"}, {"not", "not"}}) {
            if (token.type == Token::Type::name && detail::same_name(token.text, word))
                token = {Token::Type::symbol, symbol, token.offset};
        }
    }
    tokens.push_back({Token::Type::end, {}, text.size()});
    return tokens;
}

}  // namespace mote::filter
