#pragma once

#include <tagflow/fields.hpp>

#include <cstdint>
#include <string>
#include <vector>

#include "conformance/fixture.hpp"

namespace tagflow::testing {

using fields::Array;
using fields::Edge;
using fields::Ending;
using fields::Field;
using fields::FieldProgram;
using fields::growing;
using fields::Instance;
using fields::range;
using fields::Store;
using fields::variables::a;
using fields::variables::b;
using fields::variables::x;
using fields::variables::y;

using Numbers = std::vector<int>;
using NumberRows = std::vector<Numbers>;

template <std::size_t dimensions>
Numbers numbers_in(const Array<int, dimensions>& array) {
  return {array.view().begin(), array.view().end()};
}

inline Array<int, 1> array_of(const Numbers& numbers) {
  Array<int, 1> array;
  for (const int number : numbers) {
    array.push_back(number);
  }
  return array;
}

inline int age_of(const Instance& instance) {
  return static_cast<int>(instance.age());
}

template <class Value>
void store_final_if(bool is_final, Store<Value>& store, Value value) {
  if (is_final) {
    store.set_final(std::move(value));
  } else {
    store.set(std::move(value));
  }
}

/// Adds a source that stores its age, `length` times.
inline Field<int> counter(FieldProgram& program, const std::string& name, int length) {
  const auto field = program.field<int>(name, {.ending = Ending::all});
  program.kernel("Count " + name)
      .store_if(field(a))
      .body([length](Store<int>& next, Instance self) {
        store_final_if(self.age() + 1 == length, next, age_of(self));
      });
  return field;
}

/// Adds a source that stores `rows`, one an age.
inline Field<int, 1> row_source(FieldProgram& program, const std::string& name,
                                const NumberRows& rows, std::int64_t extent = growing) {
  const auto field = program.field<int, 1>(name, {.extents = {extent}});
  program.kernel("Give " + name)
      .store_if(field(a))
      .body([rows](Store<Array<int, 1>>& next, Instance self) {
        const auto age = static_cast<std::size_t>(self.age());
        store_final_if(age + 1 == rows.size(), next, array_of(rows[age]));
      });
  return field;
}

/// Adds a sink that appends each age of `field`, on rank 0.
template <std::size_t dimensions>
void record(FieldProgram& program, const Field<int, dimensions>& field, NumberRows& ages) {
  program.kernel("Record").fetch(field(a)).body(
      [&ages](const Array<int, dimensions>& all) { ages.push_back(numbers_in(all)); });
}

inline void record(FieldProgram& program, const Field<int>& field, Numbers& ages) {
  program.kernel("Record").fetch(field(a)).body([&ages](int number) { ages.push_back(number); });
}

/// An error's message without the places in this suite's sources.
inline std::string without_origins(std::string message) {
  for (std::size_t begin = 0; (begin = message.find(" (field_")) != std::string::npos;) {
    message.erase(begin, message.find(')', begin) + 1 - begin);
  }
  return message;
}

}  // namespace tagflow::testing
