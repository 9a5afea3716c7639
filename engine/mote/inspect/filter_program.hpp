#pragma once

// The bytecode of a compiled filter, and the small stack machine that interprets it on the CPU or the GPU.

#include <mote/core/detail/maths.hpp>
#include <mote/core/detail/number.hpp>

namespace mote::filter {

using detail::bit_cast;
using detail::Word;

/// The stack machine's opcodes. Types are resolved when a filter is compiled, so each operation knows whether
/// its 64-bit words hold doubles or integers. The interpreter relies on the order of the groups.
enum class Op : std::uint8_t {
    // These push a value.
    load,
    constant,
    index,
    // These are unary: they replace the top of the stack.
    signed_to_real,
    unsigned_to_real,
    absolute,
    absolute_int,
    square_root,
    square,
    root_of_large_sum,
    is_nan,
    is_inf,
    is_finite,
    // These fuse three steps: load a float field, apply a function, and combine the result with the top.
    or_is_nan,
    or_is_inf,
    and_is_finite,
    add_square,
    // These are binary: they combine the top with the word below it, or with a constant.
    add,
    add_large_square,
    subtract,
    subtract_exactly,
    multiply,
    divide,
    remainder,
    minimum,
    maximum,
    less,
    less_equal,
    equal,
    not_equal,
    add_int,
    subtract_int,
    multiply_int,
    remainder_int,
    remainder_unsigned,
    less_int,
    less_equal_int,
    less_unsigned,
    less_equal_unsigned,
    equal_int,
    not_equal_int,
    bit_and,
    bit_or,
    shift_right_signed,
    shift_right,
    // This runs the instructions from the last load again for further fields, so that a wide row needs few.
    repeat,
};

/// One bytecode instruction: an opcode and its arguments.
///
/// For `subtract_exactly`, `type` and `stride` are the Scalar types of the two operands. For `repeat`, bit k
/// of `operand` is set if there is a field k times `stride` bytes after the one that the load names.
struct Instruction {
    Op op;
    Scalar type;    ///< the type of the field that a load reads
    bool direct;    ///< for a load, the field is aligned; a binary operation uses `operand` and pops nothing
    bool reversed;  ///< true if the value that was computed second is the left operand
    std::uint32_t stride;
    Word operand;  ///< a constant, or the address of a load's first value

    [[nodiscard]] MOTE_HOST_DEVICE bool loads() const {
        return op == Op::load || (op >= Op::or_is_nan && op <= Op::add_square);
    }
};

inline constexpr int stack_depth = 4;
inline constexpr unsigned threads_per_block = 128;
inline constexpr int max_instructions = 200;

/// The bytecode of one filter. Its size is fixed, so that it can be passed as a kernel argument.
struct Program {
    int length = 0;  ///< the number of instructions; with none, every element passes
    int depth = 1;   ///< the greatest height that the stack reaches
    FixedArray<Instruction, max_instructions> code;
};

/// Interprets a Program for `Width` elements in lockstep. This shares the cost of decoding each instruction
/// among them, and keeps that many memory loads in flight.
template <int Width>
class Machine {
public:
    /// Runs the program on the elements `first`, `first + step` and so on. Indices past `last` are clamped to
    /// it, so that no load is out of bounds.
    MOTE_HOST_DEVICE Machine(const Program& program, std::size_t first, std::size_t step, std::size_t last)
        : first_(first) {
        const auto max_offset = static_cast<std::uint32_t>(min_of(last - first, step * Width));
        MOTE_UNROLL
        for (int k = 0; k < Width; ++k)
            offsets_[k] =
                min_of(static_cast<std::uint32_t>(k) * static_cast<std::uint32_t>(step), max_offset);
        set_top([](Word, int) { return Word{1}; });
        for (int at = 0; at < program.length; ++at) {
            const Instruction& instruction = program.code[at];
            if (instruction.op <= Op::index) {
                push(instruction);
            } else if (instruction.op <= Op::is_finite) {
                transform(instruction.op);
            } else if (instruction.op <= Op::add_square) {
                load_and_combine(instruction);
            } else if (instruction.op != Op::repeat) {
                combine(instruction);
            } else if (move_to_next_field(instruction)) {
                while (!program.code[at--].loads()) {
                }
            }
        }
    }

    [[nodiscard]] MOTE_HOST_DEVICE bool passed(int k) const { return top_[k] != 0; }
    /// Returns element `k`'s result, for a program that computes a double.
    [[nodiscard]] MOTE_HOST_DEVICE double real(int k) const { return bit_cast<double>(top_[k]); }
    [[nodiscard]] MOTE_HOST_DEVICE bool any_passed() const {
        Word any = 0;
        MOTE_UNROLL
        for (int k = 0; k < Width; ++k) any |= top_[k];
        return any != 0;
    }

private:
    using Row = FixedArray<Word, Width>;

    /// Returns element `k`'s stack entry at `level`, which on the GPU is in shared memory. Only the top of
    /// the stack is kept in registers, because registers cannot be indexed at run time.
    [[nodiscard]] MOTE_HOST_DEVICE static Word& stack_slot(int level, int k) {
#ifdef __CUDA_ARCH__
        extern __shared__ Word stacks[];
        return stacks[static_cast<unsigned>(level * Width + k) * threads_per_block + threadIdx.x];
#else
        thread_local FixedArray<Row, stack_depth - 1> rows;
        return rows[level][k];
#endif
    }

    template <class Formula>
    MOTE_HOST_DEVICE void set_top(const Formula& formula) {
        MOTE_UNROLL
        for (int k = 0; k < Width; ++k) top_[k] = detail::word_of(formula(top_[k], k));
    }

    /// Returns a function that maps `k` to the address of the field that the instruction loads for element
    /// `k`.
    [[nodiscard]] MOTE_HOST_DEVICE auto addresses(const Instruction& instruction) const {
        return [this, base = instruction.operand + shift_ + first_ * instruction.stride,
                stride = instruction.stride](int k) {
            return bit_cast<const std::byte*>(base + Word{offsets_[k]} * stride);
        };
    }

    /// Makes loads read the next of a `repeat` instruction's fields. Returns false after the last one.
    MOTE_HOST_DEVICE bool move_to_next_field(const Instruction& repeat) {
        for (std::uint32_t slot = shift_ / repeat.stride + 1; slot < 64; ++slot) {
            shift_ = slot * repeat.stride;
            if (((repeat.operand >> slot) & 1) != 0) return true;
        }
        shift_ = 0;
        return false;
    }

    /// Adds a square to a sum of squares. A sum that would overflow is kept negated, and 2^1200 times
    /// smaller.
    MOTE_HOST_DEVICE static double add_large_square(double sum, double value) {
        const double plain = sum + value * value;
        if (sum >= 0 && plain != HUGE_VAL) return plain;
        const double small = value * 0x1p-600;
        return (sum < 0 ? sum : -(sum * 0x1p-600 * 0x1p-600)) - small * small;
    }

    MOTE_HOST_DEVICE void push(const Instruction& instruction) {
        if (height_ > 0) {
            MOTE_UNROLL
            for (int k = 0; k < Width; ++k) stack_slot(height_ - 1, k) = top_[k];
        }
        ++height_;
        const auto address = addresses(instruction);
#ifdef __CUDA_ARCH__
        // Prefetch the next batch into L2, or a long filter would leave the memory idle while it computes. A
        // prefetch past the end of the buffer is harmless.
        if (height_ == 1 && instruction.op == Op::load) {
            MOTE_UNROLL
            for (int k = 0; k < Width; ++k)
                asm volatile("prefetch.global.L2 [%0];"
                             :
                             : "l"(address(k) + Word{Width * threads_per_block} * instruction.stride));
        }
#endif
        if (instruction.op != Op::load) {
            set_top([&](Word, int k) {
                return instruction.op == Op::index ? first_ + offsets_[k] : instruction.operand;
            });
        } else if (instruction.direct && instruction.type == Scalar::f32) {
            // Nearly all fields are aligned floats, and this is quicker than the switch in `with_type`.
            set_top([&](Word, int k) { return detail::load<float>(address(k), true); });
        } else {
            detail::with_type(instruction.type, [&](auto stored) {
                set_top([&](Word, int k) {
                    return detail::load<decltype(stored)>(address(k), instruction.direct);
                });
            });
        }
    }

    MOTE_HOST_DEVICE void transform(Op op) {
        const auto real = [&](auto formula) {
            set_top([&](Word a, int) { return formula(bit_cast<double>(a)); });
        };
        switch (op) {
            case Op::signed_to_real:
                return set_top([](Word a, int) { return detail::real_of(Scalar::i64, a); });
            case Op::unsigned_to_real:
                return set_top([](Word a, int) { return detail::real_of(Scalar::u64, a); });
            case Op::absolute_int: return set_top([](Word a, int) { return (a >> 63) != 0 ? 0 - a : a; });
            case Op::absolute: return real([](double a) { return fabs(a); });
            case Op::square_root: return real([](double a) { return sqrt(a); });
            case Op::square: return real([](double a) { return a * a; });
            case Op::root_of_large_sum:
                return real([](double a) { return sqrt(fabs(a)) * (a < 0 ? 0x1p600 : 1); });
            case Op::is_nan: return real([](double a) { return !(fabs(a) <= HUGE_VAL); });
            case Op::is_inf: return real([](double a) { return fabs(a) == HUGE_VAL; });
            default: return real([](double a) { return fabs(a) < HUGE_VAL; });
        }
    }

    MOTE_HOST_DEVICE void load_and_combine(const Instruction& instruction) {
        const auto address = addresses(instruction);
        FixedArray<float, Width> field;
        const auto fetch = [&](bool aligned) {
            MOTE_UNROLL
            for (int k = 0; k < Width; ++k) field[k] = detail::load<float>(address(k), aligned);
        };
        // Branch on the alignment once for all `Width` elements, not once for each.
        instruction.direct ? fetch(true) : fetch(false);
        const auto with = [&](auto formula) { set_top([&](Word a, int k) { return formula(a, field[k]); }); };
        switch (instruction.op) {
            case Op::or_is_nan:
                return with([](Word a, float b) { return a | Word{!(fabsf(b) <= HUGE_VALF)}; });
            case Op::or_is_inf: return with([](Word a, float b) { return a | Word{fabsf(b) == HUGE_VALF}; });
            case Op::and_is_finite:
                return with([](Word a, float b) { return a & Word{fabsf(b) < HUGE_VALF}; });
            // A float's square is exact in a double, so a fused multiply-add changes no result.
            default: return with([](Word a, double b) { return bit_cast<double>(a) + b * b; });
        }
    }

    /// Arranges a binary operation's operands: leaves the left ones in `top_`, and returns the right ones.
    MOTE_HOST_DEVICE Row take_operands(const Instruction& instruction) {
        Row other;
        if (instruction.direct) {
            MOTE_UNROLL
            for (int k = 0; k < Width; ++k) other[k] = instruction.operand;
        } else {
            --height_;
            MOTE_UNROLL
            for (int k = 0; k < Width; ++k) other[k] = stack_slot(height_ - 1, k);
        }
        if (instruction.direct != instruction.reversed) return other;
        const Row right = top_;
        top_ = other;
        return right;
    }

    MOTE_HOST_DEVICE void combine(const Instruction& instruction) {
        using Signed = std::int64_t;
        const Row right = take_operands(instruction);
        const auto as = [&]<class T>(T, auto formula) {
            set_top([&](Word a, int k) { return formula(bit_cast<T>(a), bit_cast<T>(right[k])); });
        };
        switch (instruction.op) {
            case Op::add: return as(0.0, [](double a, double b) { return a + b; });
            case Op::subtract: return as(0.0, [](double a, double b) { return a - b; });
            case Op::add_large_square:
                return as(0.0, [](double a, double b) { return add_large_square(a, b); });
            case Op::subtract_exactly:
                return as(Word{}, [&](Word a, Word b) {
                    return detail::exact_difference(instruction.type, a,
                                                    static_cast<Scalar>(instruction.stride), b);
                });
            case Op::multiply: return as(0.0, [](double a, double b) { return a * b; });
            case Op::divide: return as(0.0, [](double a, double b) { return a / b; });
            case Op::remainder: return as(0.0, [](double a, double b) { return a - b * trunc(a / b); });
            case Op::minimum: return as(0.0, [](double a, double b) { return fmin(a, b); });
            case Op::maximum: return as(0.0, [](double a, double b) { return fmax(a, b); });
            case Op::less: return as(0.0, [](double a, double b) { return a < b; });
            case Op::less_equal: return as(0.0, [](double a, double b) { return a <= b; });
            case Op::equal: return as(0.0, [](double a, double b) { return a == b; });
            case Op::not_equal: return as(0.0, [](double a, double b) { return a != b; });
            case Op::add_int: return as(Word{}, [](Word a, Word b) { return a + b; });
            case Op::subtract_int: return as(Word{}, [](Word a, Word b) { return a - b; });
            case Op::multiply_int: return as(Word{}, [](Word a, Word b) { return a * b; });
            case Op::remainder_int:
                return as(Signed{}, [](Signed a, Signed b) { return b == 0 || b == -1 ? 0 : a % b; });
            case Op::remainder_unsigned: return as(Word{}, [](Word a, Word b) { return b == 0 ? 0 : a % b; });
            case Op::less_int: return as(Signed{}, [](Signed a, Signed b) { return a < b; });
            case Op::less_equal_int: return as(Signed{}, [](Signed a, Signed b) { return a <= b; });
            case Op::less_unsigned: return as(Word{}, [](Word a, Word b) { return a < b; });
            case Op::less_equal_unsigned: return as(Word{}, [](Word a, Word b) { return a <= b; });
            case Op::equal_int: return as(Word{}, [](Word a, Word b) { return a == b; });
            case Op::not_equal_int: return as(Word{}, [](Word a, Word b) { return a != b; });
            case Op::bit_and: return as(Word{}, [](Word a, Word b) { return a & b; });
            case Op::bit_or: return as(Word{}, [](Word a, Word b) { return a | b; });
            case Op::shift_right_signed:
                return as(Signed{},
                          [](Signed a, Signed b) { return a >> min_of(static_cast<Word>(b), Word{63}); });
            default: return as(Word{}, [](Word a, Word b) { return b < 64 ? a >> b : 0; });
        }
    }

    std::size_t first_;
    FixedArray<std::uint32_t, Width> offsets_;  ///< each element's index, relative to `first_`
    Row top_{};
    int height_ = 0;
    std::uint32_t shift_ = 0;  ///< the bytes that `repeat` adds to the address of a load
};

}  // namespace mote::filter
