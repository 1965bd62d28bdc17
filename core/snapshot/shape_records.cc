#include "core/snapshot/shape_records.h"

#include <string>
#include <utility>

#include "core/collision/shapes/recipe.h"
#include "core/snapshot/saved_fields.h"

namespace skerry::internal::snapshot {

static_assert(schema::Vocabulary<ShapeType>::kWords.size() == collision::kShapeTypeCount,
              "Each type of shape needs its word in core/schema/shape_words.h.");

SavedShape save_shape(const Shape& shape,
                      FunctionRef<std::uint32_t(const Shape&)> number_of_child) {
  SavedShape saved{collision::recipe_of(shape)};
  for (const ChildShape& child : std::exchange(saved.recipe.children, {})) {
    SavedChild own{number_of_child(child.shape), child.position, child.rotation};
    schema::child_fields(schema::kCopy, own, child);
    saved.children.push_back(own);
  }
  return saved;
}

Result<Shape> load_shape(const SavedShape& saved, std::span<const Shape> earlier) {
  collision::ShapeRecipe recipe = saved.recipe;
  for (const SavedChild& child : saved.children) {
    if (child.shape >= earlier.size()) return no_such_shape(child.shape);
    recipe.children.push_back({earlier[child.shape], child.position, child.rotation});
    schema::child_fields(schema::kCopy, recipe.children.back(), child);
  }
  return build(recipe);
}

Error no_such_shape(std::uint32_t number) {
  return invalid("shape", "names no earlier shape: " + std::to_string(number));
}

}  // namespace skerry::internal::snapshot
