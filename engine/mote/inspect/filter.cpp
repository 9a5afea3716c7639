// Parses a filter's text into a typed expression tree, and compiles the tree into a Program.
#include <fmt/core.h>

#include <array>
#include <charconv>
#include <optional>

#include <mote/core/detail/names.hpp>
#include <mote/inspect/filter_tokens.hpp>
#include <mote/inspect/filter_tree.hpp>

namespace mote {
namespace filter {
namespace {

using detail::same_name;
using Symbols = std::initializer_list<std::string_view>;

constexpr std::size_t max_text_length = 1000;
constexpr int max_nesting = 40;

Node logical_not(Node condition) {
    return Node::apply(Op::equal_int, Kind::boolean, std::move(condition), Node::integer(0));
}

/// Returns `BUFFER.FIELD`, with underscores for spaces.
std::string qualified_name(const Elements& elements, const Field& field) {
    std::string name = elements.name + '.' + label_of(field);
    std::ranges::replace(name, ' ', '_');
    return name;
}

/// A recursive-descent parser that checks types as it goes. From the lowest precedence to the highest, the
/// operators are: `||`, `&&`, `!`, comparisons, `|`, `&`, `>>`, `+ -`, `* / %`, and unary `+ -`.
class Parser {
public:
    Parser(std::string_view text, const std::vector<Elements>& sources, std::size_t starred)
        : text_(text), tokens_(tokens_of(text)), sources_(sources), starred_(starred) {}

    [[nodiscard]] bool is_empty() const { return tokens_.size() == 1; }
    [[nodiscard]] bool has_star() const { return has_star_; }
    [[nodiscard]] std::size_t first_source() const {
        return used_sources_.empty() ? 0 : used_sources_.front();
    }
    [[nodiscard]] const std::vector<std::size_t>& used_sources() const { return used_sources_; }

    Node parse_condition() { return require_condition(parse_expression(), tokens_.front()); }

    Node parse_expression() {
        Node tree = parse_logical();
        if (next().text == ",") fail(next(), "numbers take a decimal point");
        if (next().type != Token::Type::end)
            fail(next(), "an operator is missing before this, or a ( for it");
        return tree;
    }

private:
    [[noreturn]] void fail(const Token& token, const std::string& problem) const {
        throw FilterError(text_, token.offset, problem);
    }
    [[nodiscard]] const Token& next() const { return tokens_[at_]; }

    /// Consumes and returns the next token if it is one of `symbols`. Otherwise returns null.
    const Token* accept(Symbols symbols) {
        const bool found = next().type == Token::Type::symbol && std::ranges::count(symbols, next().text) > 0;
        return found ? &tokens_[at_++] : nullptr;
    }

    [[nodiscard]] Node require_condition(Node node, const Token& start) const {
        if (node.kind != Kind::boolean)
            fail(start, "this is a number, and a condition is needed; compare it with something");
        return node;
    }

    [[nodiscard]] Node require_number(Node node, const Token& where) const {
        if (node.kind == Kind::boolean) fail(where, "this takes numbers, not conditions");
        return node;
    }

    /// Parses one or more conditions separated by `symbol`. Each is parsed by calling `operand`.
    template <class Operand>
    Node parse_logical_chain(std::string_view symbol, Op op, const Operand& operand) {
        const Token& first = next();
        Node left = operand();
        while (accept({symbol}) != nullptr) {
            const Token& second = next();
            left = require_condition(std::move(left), first);
            left = Node::apply(op, Kind::boolean, std::move(left), require_condition(operand(), second));
        }
        return left;
    }

    Node parse_logical() {
        return parse_logical_chain("||", Op::bit_or, [&] {
            return parse_logical_chain("&&", Op::bit_and, [&] { return parse_not(); });
        });
    }

    Node parse_not() {
        bool negated = false;
        bool any = false;
        for (; accept({"!", "not"}) != nullptr; any = true) negated = !negated;
        const Token& start = next();
        Node node = parse_comparison();
        if (any) node = require_condition(std::move(node), start);
        return negated ? logical_not(std::move(node)) : std::move(node);
    }

    Node parse_comparison() {
        const Symbols relations{"<", "<=", ">", ">=", "==", "!="};
        Node left = parse_bitwise();
        const Token* symbol = accept(relations);
        if (symbol == nullptr) return left;
        const bool may_be_a_word =
            left.categories != nullptr && (symbol->text == "==" || symbol->text == "!=");
        std::optional<Node> word = may_be_a_word ? accept_word(*left.categories) : std::nullopt;
        Node right = word ? std::move(*word) : parse_bitwise();
        if (const Token* another = accept(relations))
            fail(*another, "comparisons do not chain; join them with &&");
        return comparison(symbol->text, require_number(std::move(left), *symbol),
                          require_number(std::move(right), *symbol));
    }

    /// Consumes the next token if it names a category, as Ar does in `species == Ar`. A word in quotes need
    /// not occur in this frame.
    std::optional<Node> accept_word(const Categories& categories) {
        const Token& token = next();
        const bool quoted = token.type == Token::Type::quoted_name;
        if (!quoted && token.type != Token::Type::name) return std::nullopt;
        const std::string_view word = quoted ? token.text.substr(1, token.text.size() - 2) : token.text;
        std::optional<std::int64_t> code = categories.code_of(word);
        if (!code && (field_named(word, false) || tokens_[at_ + 1].text == "(")) return std::nullopt;
        if (!code && (quoted || categories.may_have_others) && categories.are_words)
            code = code_of_word(word);
        if (!code) {
            std::string known;
            for (const auto& entry : categories.names) known += known.size() > 200 ? "" : ", " + entry.second;
            fail(token, fmt::format("there is no such category; there are{}",
                                    known.empty() ? " none" : known.substr(1)));
        }
        ++at_;
        return Node::integer(detail::word_of(code.value_or(0)));
    }

    /// Parses `|`, `&` and `>>`. As in Python and unlike in C, they bind more tightly than comparisons.
    Node parse_bitwise(std::size_t level = 0) {
        constexpr std::array<std::pair<std::string_view, Op>, 3> levels{
            {{"|", Op::bit_or}, {"&", Op::bit_and}, {">>", Op::shift_right}}};
        if (level == levels.size()) return parse_sum();
        Node left = parse_bitwise(level + 1);
        while (const Token* symbol = accept({levels.at(level).first})) {
            Node right = parse_bitwise(level + 1);
            if (left.kind == Kind::real || right.kind == Kind::real)
                fail(*symbol,
                     "this takes integers, which a text file's columns are not (try %); conditions are "
                     "joined by && and ||");
            const Kind kind = std::max(left.kind, right.kind);
            const bool keeps_sign = symbol->text == ">>" && left.kind == Kind::integer;
            left = Node::apply(keeps_sign ? Op::shift_right_signed : levels.at(level).second, kind,
                               std::move(left), std::move(right));
        }
        return left;
    }

    /// Parses one or more numbers separated by any of `symbols`, which associate to the left.
    template <class Operand>
    Node parse_arithmetic_chain(Symbols symbols, const Operand& operand) {
        Node left = operand();
        while (const Token* symbol = accept(symbols)) {
            left = require_number(std::move(left), *symbol);
            left = arithmetic(symbol->text.front(), std::move(left), require_number(operand(), *symbol));
        }
        return left;
    }

    Node parse_sum() {
        return parse_arithmetic_chain({"+", "-"}, [&] {
            return parse_arithmetic_chain({"*", "/", "%"}, [&] { return parse_unary(); });
        });
    }

    Node parse_unary() {
        if (++nesting_ > max_nesting) fail(next(), "it is nested too deeply");
        const Token* sign = accept({"-", "+"});
        Node node = sign != nullptr ? require_number(parse_unary(), *sign) : parse_primary();
        --nesting_;
        return sign != nullptr && sign->text == "-" ? negate(std::move(node)) : std::move(node);
    }

    void expect_closing_bracket() {
        if (accept({")"}) == nullptr) fail(next(), "a ) is missing");
    }

    /// Parses a bracketed expression, a number, a function call or a name.
    Node parse_primary() {
        if (accept({"("}) != nullptr) {
            Node inner = parse_logical();
            expect_closing_bracket();
            return inner;
        }
        const Token& token = next();
        if (token.type == Token::Type::end || token.type == Token::Type::symbol)
            fail(token, "a field or a number is missing");
        ++at_;
        if (token.type == Token::Type::number) return parse_number(token);
        return token.type == Token::Type::name && accept({"("}) != nullptr ? parse_call(token)
                                                                           : resolve_name(token);
    }

    [[nodiscard]] Node parse_number(const Token& token) const {
        const bool is_hex = token.text.size() > 2 && (token.text[1] == 'x' || token.text[1] == 'X');
        const std::string_view digits = token.text.substr(is_hex ? 2 : 0);
        const auto used_all_digits = [&](std::from_chars_result result) {
            return result.ec == std::errc{} && result.ptr == digits.end();
        };
        if (Word value = 0;
            used_all_digits(std::from_chars(digits.begin(), digits.end(), value, is_hex ? 16 : 10))) {
            Node node = Node::integer(value, (value >> 63) != 0 ? Kind::unsigned64 : Kind::integer);
            node.is_hex = is_hex;
            return node;
        }
        if (double value = 0;
            !is_hex && used_all_digits(std::from_chars(digits.begin(), digits.end(), value)))
            return Node::real(value);
        fail(token, "this is no number; write it as 12, 0.5, 1e-3 or 0xff, within 64 bits");
    }

    /// Finds a field by its name, its alias or `BUFFER.FIELD`, and returns a node that loads it. Letter case
    /// is ignored unless `exactly` is set.
    std::optional<Node> field_named(std::string_view name, bool exactly) {
        const auto is_called = [&](const std::string& label) {
            return exactly ? label == name : same_name(label, name);
        };
        for (std::size_t source = 0; source < sources_.size(); ++source) {
            const Elements& elements = sources_[source];
            for (const auto* fields : {&elements.layout.fields, &elements.aliases}) {
                const auto found = std::ranges::find_if(*fields, [&](const Field& field) {
                    return is_called(label_of(field)) || is_called(qualified_name(elements, field)) ||
                           (field.name.empty() && is_called(elements.name));
                });
                if (found == fields->end()) continue;
                used_sources_.push_back(source);
                Node load = Node::load(elements.column(*found));
                load.categories = elements.categories_of(*found);
                return load;
            }
        }
        return std::nullopt;
    }

    /// Returns the length of the vector vx, vy and perhaps vz, if there are such fields.
    std::optional<Node> speed() {
        std::vector<Node> components;
        for (const char* name : {"vx", "vy", "vz"}) {
            std::optional<Node> component = field_named(name, false);
            if (!component) break;
            components.push_back(std::move(*component));
        }
        return components.size() < 2 ? std::nullopt : std::optional(length_of(std::move(components)));
    }

    /// Resolves a name to a field, or else to `speed`, `index` or `inf`. A field with the exact spelling is
    /// preferred to one that differs in letter case.
    Node resolve_name(const Token& token) {
        const bool quoted = token.type == Token::Type::quoted_name;
        const std::string_view name = quoted ? token.text.substr(1, token.text.size() - 2) : token.text;
        for (const bool exactly : {true, false}) {
            if (std::optional<Node> node = field_named(name, exactly)) return std::move(*node);
        }
        if (same_name(name, "index")) return {{.op = Op::index}, Kind::integer};
        if (same_name(name, "inf")) return Node::real(HUGE_VAL);
        if (same_name(name, "nan")) fail(token, "nothing equals NaN; write isnan(...)");
        if (same_name(name, "speed")) {
            if (std::optional<Node> node = speed()) return std::move(*node);
        }

        constexpr std::size_t most_listed = 24;
        const std::vector<std::string> known = field_names(sources_);
        std::string list = "index";
        for (std::size_t i = 0; i < std::min(known.size(), most_listed); ++i) list += ", " + known[i];
        fail(token, fmt::format("there is no field '{}'; there are {}{}", name, list,
                                known.size() > most_listed ? ", ..." : ""));
    }

    /// Expands the argument `*` into a load of each floating-point field.
    std::vector<Node> every_real_field(const Token& star) {
        std::vector<Column> fields;
        for (std::size_t source = 0; source < std::min(starred_, sources_.size()); ++source) {
            for (const Field& field : sources_[source].layout.fields) {
                if (detail::is_real(field.type)) fields.push_back(sources_[source].column(field));
            }
        }
        if (fields.empty()) fail(star, "there are no floating-point fields");
        return load_all(fields);
    }

    std::vector<Node> parse_arguments(const Token& function) {
        std::vector<Node> list;
        if (const Token* star = accept({"*"})) {
            list = every_real_field(*star);
            has_star_ = true;
        } else {
            do {
                list.push_back(require_number(parse_logical(), function));
            } while (accept({","}) != nullptr);
        }
        expect_closing_bracket();
        return list;
    }

    Node parse_call(const Token& token) {
        struct Function {
            const char* name;
            std::optional<Op> on_each;  ///< applied to each argument
            std::optional<Op> joining;  ///< combines the arguments; if absent, only one is allowed
            Kind kind;
        };
        constexpr std::array<Function, 8> functions{{{"isnan", Op::is_nan, Op::bit_or, Kind::boolean},
                                                     {"isinf", Op::is_inf, Op::bit_or, Kind::boolean},
                                                     {"isfinite", Op::is_finite, Op::bit_and, Kind::boolean},
                                                     {"length", Op::square, Op::add, Kind::real},
                                                     {"min", {}, Op::minimum, Kind::real},
                                                     {"max", {}, Op::maximum, Kind::real},
                                                     {"abs", Op::absolute, {}, Kind::real},
                                                     {"sqrt", Op::square_root, {}, Kind::real}}};
        const auto* function =
            std::ranges::find_if(functions, [&](const Function& f) { return same_name(f.name, token.text); });
        if (function == functions.end())
            fail(token,
                 "there is no such function; there are isnan, isinf, isfinite, length, min, max, abs and "
                 "sqrt");

        std::vector<Node> arguments = parse_arguments(token);
        if (function->on_each == Op::square) return length_of(std::move(arguments));
        if (!function->joining && arguments.size() > 1) fail(token, "this takes one argument");
        if (function->on_each == Op::absolute && arguments.front().kind == Kind::integer)
            return Node::apply(Op::absolute_int, Kind::integer, std::move(arguments.front()));
        return fold(std::move(arguments), function->on_each, function->joining.value_or(Op::add),
                    function->kind);
    }

    std::string_view text_;
    std::vector<Token> tokens_;
    const std::vector<Elements>& sources_;
    std::size_t starred_;
    std::size_t at_ = 0;
    int nesting_ = 0;
    bool has_star_ = false;
    std::vector<std::size_t> used_sources_;
};

/// Converts a byte offset into a column number from 1, counting UTF-8 characters and not bytes.
std::size_t column_at(std::string_view text, std::size_t offset) {
    return 1 + static_cast<std::size_t>(std::ranges::count_if(
                   text.substr(0, offset), [](char byte) { return (byte & 0xc0) != 0x80; }));
}

void require_short(std::string_view text) {
    if (text.size() > max_text_length)
        throw FilterError(text, max_text_length,
                          fmt::format("a filter has at most {} characters", max_text_length));
}

void assemble_or_refuse(std::string_view text, Node tree, Program& program) {
    if (!assemble(std::move(tree), program))
        throw FilterError(text, 0,
                          fmt::format("it is too involved; the limit is {} operations, {} deep",
                                      max_instructions, stack_depth));
}

Expression expression_of(std::string_view text, const std::vector<Elements>& sources,
                         bool must_be_condition) {
    require_short(text);
    Parser parser(text, sources, 1);
    if (text.empty() || (must_be_condition && parser.is_empty())) return {};
    Node tree = must_be_condition ? parser.parse_condition() : parser.parse_expression();
    Expression expression{tree.kind == Kind::real ? Expression::Type::real : Expression::Type::integer};
    if (tree.kind == Kind::boolean) expression.type = Expression::Type::condition;
    if (const Instruction& load = tree.instruction; load.op == Op::load)
        expression.field = {bit_cast<const std::byte*>(load.operand), load.stride, load.type, load.direct};
    assemble_or_refuse(text, as_real(std::move(tree)), expression.program);
    expression.sources = parser.used_sources();
    return expression;
}

}  // namespace
}  // namespace filter

FilterError::FilterError(std::string_view text, std::size_t offset, const std::string& problem)
    : InputError(fmt::format("read the filter '{}' at column {}", text.substr(0, filter::max_text_length),
                             filter::column_at(text, offset)),
                 problem),
      column_(filter::column_at(text, offset)) {}

Filter compile_filter(std::string_view text, const std::vector<Elements>& sources, std::size_t starred) {
    filter::require_short(text);
    Filter compiled{.count = sources.front().count, .on_gpu = sources.front().on_gpu};
    filter::Parser parser(text, sources, starred);
    if (parser.is_empty()) return compiled;
    filter::assemble_or_refuse(text, parser.parse_condition(), compiled.program);
    compiled.first_source = parser.first_source();
    compiled.has_star = parser.has_star();
    return compiled;
}

Expression compile_expression(std::string_view text, const std::vector<Elements>& sources) {
    return filter::expression_of(text, sources, false);
}

Expression compile_condition(std::string_view text, const std::vector<Elements>& sources) {
    return filter::expression_of(text, sources, true);
}

std::vector<std::string> field_names(const std::vector<Elements>& sources) {
    std::vector<std::string> names;
    std::vector<std::string> buffers;
    bool has_velocity = false;
    const auto is_listed = [&](const std::string& name) { return std::ranges::count(names, name) > 0; };
    for (const Elements& source : sources) {
        if (std::ranges::count(buffers, source.name) > 0) continue;
        buffers.push_back(source.name);
        for (const Field& field : source.layout.fields) {
            const std::string name = field.name.empty() && sources.size() > 1 ? source.name : label_of(field);
            names.push_back(is_listed(name) ? filter::qualified_name(source, field) : name);
        }
        for (const auto* fields : {&source.layout.fields, &source.aliases})
            has_velocity = has_velocity || std::ranges::count(*fields, "vy", &Field::name) > 0;
    }
    if (has_velocity && !is_listed("speed")) names.emplace_back("speed");
    return names;
}

}  // namespace mote
