#pragma once

// Typed expression trees: between a filter's text and its instructions.

#include <vector>

#include <mote/inspect/filter.hpp>

namespace mote::filter {

enum class Kind : std::uint8_t { truth, whole, natural, real };  // `natural` is an unsigned 64-bit integer

struct Node {
    Instruction instruction{};
    Kind kind = Kind::real;
    std::vector<Node> operands;
    bool is_hex = false;

    static Node real(double value);
    static Node whole(Word value, Kind kind = Kind::whole);
    static Node load(const Column& column);
    static Node apply(Op op, Kind kind, Node operand);
    static Node apply(Op op, Kind kind, Node left, Node right);
};

Node as_real(Node node);
Node negative(Node node);
/// `symbol` is + - * / or %.
Node arithmetic(char symbol, Node left, Node right);
/// `symbol` is < <= > >= == or !=.
Node comparison(std::string_view symbol, Node left, Node right);

/// False if the tree needs more instructions or stack than the machine has.
bool assemble(Node tree, Program& program);

}  // namespace mote::filter
