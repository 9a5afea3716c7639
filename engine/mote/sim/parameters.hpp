#pragma once

// A scene's adjustable parameters, which the command line and the panels both work from.

#include <string>
#include <string_view>
#include <vector>

namespace mote {

/// A value that a scene lets its user change. If it has `choices`, the value is the index of one of them.
struct Parameter {
    std::string name;
    std::string help;
    double value = 0;
    double min = 0;
    double max = 0;
    std::vector<std::string> choices;
    /// A condition such as "field=lorenz", if the parameter only has an effect under that choice.
    std::string applies_when;
    bool restarts = false;  ///< whether changing it restarts the scene, because it shapes the first state
    bool whole = false;
    bool set_by_mouse = false;  ///< whether the mouse sets it, in which case it has no slider

    static Parameter number(std::string name, double value, double min, double max, std::string help,
                            std::string applies_when = {});
    /// Makes a parameter with named choices, of which the first is the default.
    static Parameter choice(std::string name, std::vector<std::string> choices, std::string help);
    static Parameter toggle(std::string name, bool on, std::string help);

    /// Makes the `start` parameter, which selects the first state. Its choices are named after the scene's
    /// presets.
    static Parameter start(std::vector<std::string> choices);

    // These return the parameter with `restarts`, `whole` or `set_by_mouse` set.
    [[nodiscard]] Parameter restarting() &&;
    [[nodiscard]] Parameter whole_numbers() &&;
    [[nodiscard]] Parameter by_mouse() &&;
    /// Returns the parameter with `applies_when` set.
    [[nodiscard]] Parameter only_if(std::string condition) &&;

    [[nodiscard]] bool is_toggle() const;
    /// Returns the value that `text` stands for. It throws if assigning that text would.
    [[nodiscard]] double parse(std::string_view text) const;
};

/// A scene's parameters, looked up by name. An unknown name throws an InputError that lists the valid names,
/// and a bad value throws one that gives the range.
class Parameters {
public:
    Parameters() = default;
    explicit Parameters(std::vector<Parameter> list) : list_(std::move(list)) {}

    [[nodiscard]] const std::vector<Parameter>& list() const { return list_; }
    [[nodiscard]] float operator[](std::string_view name) const {
        return static_cast<float>(list_[index_of(name)].value);
    }
    [[nodiscard]] const Parameter& named(std::string_view name) const { return list_[index_of(name)]; }
    /// Returns the name of a parameter's current choice.
    [[nodiscard]] const std::string& chosen(std::string_view name) const;
    /// True if the parameter's `applies_when` is empty or currently holds.
    [[nodiscard]] bool applies(const Parameter& parameter) const;

    /// Returns every parameter as KEY=VALUE, with enough digits to restore it exactly.
    [[nodiscard]] std::vector<std::string> assignments() const;

    void set(std::string_view name, double value);
    /// Sets a parameter from text of the form KEY=VALUE, in any letter case.
    void assign(std::string_view assignment);

private:
    [[nodiscard]] std::size_t index_of(std::string_view name) const;

    std::vector<Parameter> list_;
};

}  // namespace mote
