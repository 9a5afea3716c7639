#pragma once

// Typed expression trees, the intermediate form between a filter's text and its bytecode.

#include <optional>
#include <vector>

#include <mote/inspect/filter.hpp>

namespace mote::filter {

/// The type of an expression. `integer` is a signed 64-bit integer, and `real` is a double.
enum class Kind : std::uint8_t { boolean, integer, unsigned64, real };

/// A node of an expression tree: an instruction, the type of its result, and its operands.
struct Node {
    Instruction instruction{};
    Kind kind = Kind::real;
    std::vector<Node> operands;
    bool is_hex = false;  ///< true for a constant that was written in hexadecimal
    /// True for the square root of a sum of squares, whose operand cannot be negative.
    bool is_length = false;
    /// For a load, the names of the field's values, if they have any.
    const Categories* categories = nullptr;
    /// If its operand is not zero, this `repeat` instruction makes the node stand for several fields.
    Instruction repeat{};

    static Node real(double value);
    /// Makes a constant from its 64 bits, which `kind` says how to interpret.
    static Node integer(Word value, Kind kind = Kind::integer);
    static Node load(const Column& column);
    static Node apply(Op op, Kind kind, Node operand);
    static Node apply(Op op, Kind kind, Node left, Node right);
};

/// Converts an integer expression to a double. A constant is converted at compile time.
Node as_real(Node node);
Node negate(Node node);
/// Builds the node for + - * / or %, converting the operands to a common type. Division always uses doubles.
Node arithmetic(char symbol, Node left, Node right);
/// Builds the node for < <= > >= == or !=, converting the operands to a common type.
Node comparison(std::string_view symbol, Node left, Node right);

/// Returns nodes that load these fields. If there are many, each node stands for up to 64 of them.
std::vector<Node> load_all(const std::vector<Column>& fields);
/// Applies `on_each` to the arguments as doubles, if it is given, and combines the results with `joining`.
Node fold(std::vector<Node> arguments, std::optional<Op> on_each, Op joining, Kind kind);
/// Builds the node for the length of a vector.
Node length_of(std::vector<Node> components);

/// Compiles `tree` into `program`. Returns false if it needs more instructions or stack than the machine has.
bool assemble(Node tree, Program& program);

}  // namespace mote::filter
