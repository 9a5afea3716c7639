#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mote {

/// A number that a scene lets its user change. One with choices takes the index of a choice.
struct Parameter {
    std::string name;
    std::string help;
    double value = 0;
    double min = 0;
    double max = 0;
    std::vector<std::string> choices;
    /// "field=lorenz" for one that matters only then.
    std::string applies_when;
    bool restarts = false;  ///< it shapes the first state, so changing it starts the scene again
    bool whole = false;
    bool set_by_mouse = false;  ///< and so has no slider

    static Parameter number(std::string name, double value, double min, double max, std::string help,
                            std::string applies_when = {});
    /// Starts at its first choice.
    static Parameter choice(std::string name, std::vector<std::string> choices, std::string help);
    static Parameter toggle(std::string name, bool on, std::string help);

    /// Chooses the first state. Its choices are named as the scene's presets are.
    static Parameter start(std::vector<std::string> choices);

    [[nodiscard]] Parameter restarting() &&;
    [[nodiscard]] Parameter whole_numbers() &&;
    [[nodiscard]] Parameter by_mouse() &&;

    [[nodiscard]] bool is_toggle() const;
    /// The value that `text` stands for, checked as an assignment to it would be.
    [[nodiscard]] double parse(std::string_view text) const;
};

/// A wrong name throws an InputError that lists the right ones, and a wrong value one that gives the range.
class Parameters {
public:
    Parameters() = default;
    explicit Parameters(std::vector<Parameter> list) : list_(std::move(list)) {}

    [[nodiscard]] const std::vector<Parameter>& list() const { return list_; }
    [[nodiscard]] float operator[](std::string_view name) const {
        return static_cast<float>(list_[index_of(name)].value);
    }
    [[nodiscard]] const Parameter& named(std::string_view name) const { return list_[index_of(name)]; }
    [[nodiscard]] const std::string& chosen(std::string_view name) const;
    [[nodiscard]] bool applies(const Parameter& parameter) const;

    /// Every value as KEY=VALUE, exactly.
    [[nodiscard]] std::vector<std::string> assignments() const;

    void set(std::string_view name, double value);
    /// "KEY=VALUE", in any letter case.
    void assign(std::string_view assignment);

private:
    [[nodiscard]] std::size_t index_of(std::string_view name) const;

    std::vector<Parameter> list_;
};

}  // namespace mote
