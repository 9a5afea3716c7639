#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <mote/core/detail/fields.hpp>
#include <mote/inspect/filter_tree.hpp>

namespace mote::filter {
namespace {

bool is_constant(const Node& node) {
    return node.instruction.op == Op::constant;
}

/// Returns whether an integer node may be negative, in which case unsigned arithmetic would misread it.
bool may_be_negative(const Node& node) {
    if (node.kind != Kind::integer) return false;
    if (is_constant(node)) return (node.instruction.operand >> 63) != 0;
    return node.instruction.op != Op::index &&
           (node.instruction.op != Op::load || detail::is_signed_integer(node.instruction.type));
}

/// Returns the type to which both operands are converted, chosen so that they keep their values.
Kind common_kind(const Node& a, const Node& b) {
    if (a.kind == Kind::real || b.kind == Kind::real) return Kind::real;
    if (a.kind != Kind::unsigned64 && b.kind != Kind::unsigned64) return Kind::integer;
    return may_be_negative(a) || may_be_negative(b) ? Kind::real : Kind::unsigned64;
}

/// Returns whether a node may be an integer that a double cannot hold.
bool may_be_large_integer(const Node& node) {
    const Instruction& own = node.instruction;
    if (node.kind == Kind::real || own.op == Op::index) return false;
    if (own.op == Op::load) return detail::size_of(own.type) == 8;
    return !is_constant(node) || node.kind == Kind::unsigned64 ||
           std::abs(detail::real_of(Scalar::i64, own.operand)) >= 0x1p53;
}

/// Builds the node for left - right as a double, without first rounding either to one.
Node exact_difference(Node left, Node right) {
    const auto type_of = [](const Node& node) {
        if (node.kind == Kind::real) return Scalar::f64;
        return node.kind == Kind::unsigned64 ? Scalar::u64 : Scalar::i64;
    };
    const Instruction subtraction{.op = Op::subtract_exactly,
                                  .type = type_of(left),
                                  .stride = static_cast<std::uint32_t>(type_of(right))};
    Node node = Node::apply(Op::subtract_exactly, Kind::real, std::move(left), std::move(right));
    node.instruction = subtraction;
    return node;
}

/// Rounds `value` to the precision of a floating-point `type`. A value that would become zero is left as it
/// is.
double rounded_to(Scalar type, double value) {
    if (type == Scalar::f64 || !std::isnormal(value)) return value;
    const bool is_half = type == Scalar::f16;
    const int short_bits = is_half ? 11 : 8;
    const int exponent =
        std::max(std::ilogb(value), is_half ? -14 : -126) + 1 - (type == Scalar::f32 ? 24 : short_bits);
    const double rounded = std::ldexp(std::nearbyint(std::ldexp(value, -exponent)), exponent);
    return rounded == 0 ? value : rounded;
}

/// Converts a constant to the type of the field that it is compared with. So `x == 0.1` finds the float
/// nearest to 0.1, and `key == 0xffffffff` finds -1 in a signed field.
void convert_to_field_type(Node& constant, const Node& field) {
    if (!is_constant(constant) || field.instruction.op != Op::load) return;
    const Scalar type = field.instruction.type;
    const Word bits = constant.instruction.operand;
    const std::size_t width = 8 * detail::size_of(type);
    if (constant.kind == Kind::real && detail::is_real(type)) {
        constant = Node::real(rounded_to(type, bit_cast<double>(bits)));
    } else if (constant.is_hex && detail::is_signed_integer(type) && bits >> (width - 1) == 1) {
        constant = Node::integer(bits | (~Word{0} << (width - 1)));
    }
}

/// Turns a comparison of a length with a constant into one of their squares, which saves a square root for
/// each element. Several doubles have the same rounded root, so the limit becomes the first or the last of
/// those. That keeps every result exactly as it was.
void compare_squares(Node& length, Node& constant, bool takes_last) {
    const auto limit = bit_cast<double>(constant.instruction.operand);
    if (!length.is_length || !is_constant(constant) || limit < 0x1p-500 || limit > 0x1p500) return;
    const double direction = takes_last ? HUGE_VAL : 0;
    double square = limit * limit;
    while (std::sqrt(std::nextafter(square, direction)) == limit) square = std::nextafter(square, direction);
    constant = Node::real(square);
    length = Node(std::move(length.operands.front()));
}

/// Replaces each "load a float, apply a function, combine" subtree with one fused instruction. Expressions
/// such as `isnan(*)` and `length(x, y, z)` repeat that pattern for each field, and once fused need only the
/// top of the stack.
void fuse_fields(Node& node) {
    struct Fusion {
        Op joining, on_field, fused;
    };
    constexpr std::array<Fusion, 4> fusions{{{Op::bit_or, Op::is_nan, Op::or_is_nan},
                                             {Op::bit_or, Op::is_inf, Op::or_is_inf},
                                             {Op::bit_and, Op::is_finite, Op::and_is_finite},
                                             {Op::add, Op::square, Op::add_square}}};
    for (Node& operand : node.operands) fuse_fields(operand);
    for (const Fusion& fusion : fusions) {
        if (node.instruction.op != fusion.joining || node.operands[1].instruction.op != fusion.on_field)
            continue;
        const Instruction field = node.operands[1].operands.front().instruction;
        if (field.op != Op::load || field.type != Scalar::f32) return;
        node.instruction = field;
        node.instruction.op = fusion.fused;
        node.operands.pop_back();
        return;
    }
}

/// Returns the stack depth needed to evaluate `node`, which is its Sethi-Ullman number (Sethi and Ullman,
/// "The Generation of Optimal Code for Arithmetic Expressions", Journal of the ACM 17(4), 1970). A constant
/// operand needs no entry, because it is stored in the instruction.
int depth_of(const Node& node) {
    if (node.operands.empty()) return 1;
    const int left = depth_of(node.operands.front());
    if (node.operands.size() == 1 || is_constant(node.operands[1])) return left;
    const int right = depth_of(node.operands[1]);
    if (is_constant(node.operands[0])) return right;
    return left == right ? left + 1 : std::max(left, right);
}

/// Appends the instructions for `node` to `code`, in postfix order.
void emit(const Node& node, std::vector<Instruction>& code) {
    Instruction own = node.instruction;
    if (node.operands.size() == 2) {
        const Node& left = node.operands.front();
        const Node& right = node.operands[1];
        // Evaluate the deeper operand first, while the stack is emptier. A constant always comes last.
        own.reversed = !is_constant(right) && (is_constant(left) || depth_of(right) > depth_of(left));
        const Node& second = own.reversed ? left : right;
        emit(own.reversed ? right : left, code);
        own.direct = is_constant(second);
        if (own.direct) {
            own.operand = second.instruction.operand;
        } else {
            emit(second, code);
            // Mark commutative operations as reversed, which saves the machine from swapping the operands.
            for (const Op op : {Op::add, Op::multiply, Op::bit_and, Op::bit_or})
                own.reversed = own.reversed || own.op == op;
        }
    } else if (node.operands.size() == 1) {
        emit(node.operands.front(), code);
    }
    code.push_back(own);
    if (node.repeat.operand != 0) code.push_back(node.repeat);
}

}  // namespace

Node Node::real(double value) {
    return integer(bit_cast<Word>(value), Kind::real);
}

Node Node::integer(Word value, Kind kind) {
    return {{.op = Op::constant, .operand = value}, kind};
}

Node Node::load(const Column& column) {
    const Kind integer_kind = column.type == Scalar::u64 ? Kind::unsigned64 : Kind::integer;
    return {{Op::load, column.type, column.aligned, false, static_cast<std::uint32_t>(column.stride),
             detail::bit_cast<Word>(column.first)},
            detail::is_real(column.type) ? Kind::real : integer_kind};
}

Node Node::apply(Op op, Kind kind, Node operand) {
    Node node{{.op = op}, kind};
    node.operands.push_back(std::move(operand));
    return node;
}

Node Node::apply(Op op, Kind kind, Node left, Node right) {
    Node node = apply(op, kind, std::move(left));
    node.operands.push_back(std::move(right));
    return node;
}

Node as_real(Node node) {
    if (node.kind == Kind::real) return node;
    const bool is_unsigned = node.kind == Kind::unsigned64;
    if (is_constant(node))
        return Node::real(detail::real_of(is_unsigned ? Scalar::u64 : Scalar::i64, node.instruction.operand));
    return Node::apply(is_unsigned ? Op::unsigned_to_real : Op::signed_to_real, Kind::real, std::move(node));
}

Node negate(Node node) {
    if (!is_constant(node)) return arithmetic('*', std::move(node), Node::integer(~Word{0}));
    if (node.kind == Kind::integer) return Node::integer(0 - node.instruction.operand);
    return Node::real(-bit_cast<double>(as_real(std::move(node)).instruction.operand));
}

Node arithmetic(char symbol, Node left, Node right) {
    const Kind kind = symbol == '/' ? Kind::real : common_kind(left, right);
    const std::size_t which = std::string_view("+-*%/").find(symbol);
    if (kind == Kind::real && symbol == '-' && (may_be_large_integer(left) || may_be_large_integer(right)))
        return exact_difference(std::move(left), std::move(right));
    if (kind == Kind::real) {
        constexpr std::array ops{Op::add, Op::subtract, Op::multiply, Op::remainder, Op::divide};
        return Node::apply(ops.at(which), kind, as_real(std::move(left)), as_real(std::move(right)));
    }
    const std::array ops{Op::add_int, Op::subtract_int, Op::multiply_int,
                         kind == Kind::unsigned64 ? Op::remainder_unsigned : Op::remainder_int};
    return Node::apply(ops.at(which), kind, std::move(left), std::move(right));
}

Node comparison(std::string_view symbol, Node left, Node right) {
    convert_to_field_type(left, right);
    convert_to_field_type(right, left);
    if (symbol.front() == '>') std::swap(left, right);
    const Kind kind = common_kind(left, right);
    std::array ops{Op::less_int, Op::less_equal_int, Op::equal_int, Op::not_equal_int};
    if (kind == Kind::unsigned64)
        ops = {Op::less_unsigned, Op::less_equal_unsigned, Op::equal_int, Op::not_equal_int};
    if (kind == Kind::real) {
        ops = {Op::less, Op::less_equal, Op::equal, Op::not_equal};
        if (may_be_large_integer(left) || may_be_large_integer(right)) {
            left = exact_difference(std::move(left), std::move(right));
            right = Node::real(0);
        }
        left = as_real(std::move(left));
        right = as_real(std::move(right));
    }
    std::size_t which = symbol.size() - 1;
    if (symbol == "==") which = 2;
    if (symbol == "!=") which = 3;
    if (kind == Kind::real && which < 2) {
        const bool allows_equal = which == 1;
        compare_squares(left, right, allows_equal);
        compare_squares(right, left, !allows_equal);
    }
    return Node::apply(ops.at(which), Kind::boolean, std::move(left), std::move(right));
}

std::vector<Node> load_all(const std::vector<Column>& fields) {
    constexpr std::size_t most_loaded_singly = 32;
    std::vector<Node> loads;
    for (const Column& field : fields) {
        const std::size_t size = detail::size_of(field.type);
        const auto distance_from = [&](const Node& load) {
            return detail::bit_cast<Word>(field.first) - load.instruction.operand;
        };
        // The first load stays single, since it begins the fold and so cannot be repeated.
        const auto group =
            std::find_if(loads.begin() + (loads.empty() ? 0 : 1), loads.end(), [&](const Node& load) {
                return load.instruction.type == field.type && load.instruction.stride == field.stride &&
                       distance_from(load) % size == 0 && distance_from(load) / size < 64;
            });
        if (fields.size() <= most_loaded_singly || group == loads.end()) {
            loads.push_back(Node::load(field));
        } else {
            group->repeat =
                Instruction{.op = Op::repeat,
                            .stride = static_cast<std::uint32_t>(size),
                            .operand = group->repeat.operand | (Word{1} << (distance_from(*group) / size))};
        }
    }
    return loads;
}

Node fold(std::vector<Node> arguments, std::optional<Op> on_each, Op joining, Kind kind) {
    Node result;
    for (Node& argument : arguments) {
        const bool is_first = &argument == arguments.data();
        const Instruction repeat = std::exchange(argument.repeat, {});
        Node part = as_real(std::move(argument));
        if (on_each) part = Node::apply(*on_each, kind, std::move(part));
        result = is_first ? std::move(part) : Node::apply(joining, kind, std::move(result), std::move(part));
        result.repeat = repeat;
    }
    return result;
}

Node length_of(std::vector<Node> components) {
    const auto has_small_square = [](const Node& node) {
        return node.kind != Kind::real ||
               (node.instruction.op == Op::load && node.instruction.type != Scalar::f64);
    };
    if (std::ranges::all_of(components, has_small_square)) {
        Node length = Node::apply(Op::square_root, Kind::real,
                                  fold(std::move(components), Op::square, Op::add, Kind::real));
        length.is_length = true;
        return length;
    }
    components.insert(components.begin(), Node::real(0));
    return Node::apply(Op::root_of_large_sum, Kind::real,
                       fold(std::move(components), {}, Op::add_large_square, Kind::real));
}

bool assemble(Node tree, Program& program) {
    fuse_fields(tree);
    std::vector<Instruction> code;
    emit(tree, code);
    if (depth_of(tree) > stack_depth || code.size() > max_instructions) return false;
    program.depth = depth_of(tree);
    program.length = static_cast<int>(code.size());
    std::ranges::copy(code, &program.code[0]);
    return true;
}

}  // namespace mote::filter
