// Builds the shapes of a scene, each once.
#pragma once

#include <skerry/shape.h>

#include <array>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>

#include "formats/scene/model.h"
#include "formats/scene/value.h"

namespace skerry::scene {

class ShapeReader {
 public:
  ShapeReader(const ModelLoader& load_model, const Decomposer& decompose)
      : load_model_(load_model), decompose_(decompose) {}

  // Reads the scene's `shapes`, which may name each other in any order.
  void define(Value shapes);

  // Takes a name or an object.
  Shape read(Value value);

 private:
  using Sizes = std::array<float, 3>;

  struct Named {
    Value source;
    Shape shape{};
  };
  struct Decomposed {
    Hulls hulls;
    std::map<Sizes, Shape> by_scale{};
  };
  // A type with its sizes, or with a file and its scale. Bodies that spell out equal ones share.
  using Recipe = std::tuple<ShapeType, std::array<float, 3>, std::string_view>;

  Shape read_named(Value reference, std::string_view name);
  Result<Shape> build(Value value);
  Result<Shape> build_primitive(ShapeType type, Sizes sizes, Result<Shape> (*make)(Sizes));
  Result<Shape> build_derived(Value value, std::string_view type);
  Result<Shape> build_compound(Value value);
  Result<Shape> build_from_file(Value value, ShapeType type);
  Result<Shape> build_decomposition(Value value);
  const Model& model(Value file);
  Decomposed& decomposed(Value file, float concavity);

  const ModelLoader& load_model_;
  const Decomposer& decompose_;
  std::map<std::string_view, Named> named_;
  std::map<Recipe, Shape> shared_;
  std::map<std::string_view, Model> models_;
  std::map<std::pair<std::string_view, float>, Decomposed> decomposed_;  // By file and concavity.
  std::size_t depth_ = 0;
};

}  // namespace skerry::scene
