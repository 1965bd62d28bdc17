#include <string>

#include "core/api/c/buffers.h"
#include "core/api/c/handles.h"

using namespace skerry;
using namespace skerry::internal::c_api;

skerry_status skerry_recorder_create(const char* path, uint32_t flags, skerry_recorder** recorder) {
  return call([&] {
    skerry_recorder*& made = need(recorder, "recorder");
    if ((flags & ~std::uint32_t{SKERRY_RECORD_CONTACTS}) != 0)
      refuse(SKERRY_UNSUPPORTED, "flags", std::to_string(flags) + " has one that is unknown");
    made =
        new skerry_recorder{take(Recorder::create(&need(path, "path"), {.contacts = flags != 0}))};
  });
}

void skerry_recorder_destroy(skerry_recorder* recorder) {
  if (recorder != nullptr && !recorder->broken) delete recorder;
}

skerry_status skerry_recorder_name_body(skerry_recorder* recorder, skerry_body_id body,
                                        const char* name) {
  return edit(recorder,
              [&](Recorder& engine) { take(engine.name(from_c(body), &need(name, "name"))); });
}

skerry_status skerry_recorder_name_joint(skerry_recorder* recorder, skerry_joint_id joint,
                                         const char* name) {
  return edit(recorder,
              [&](Recorder& engine) { take(engine.name(from_c(joint), &need(name, "name"))); });
}

skerry_status skerry_recorder_mark(skerry_recorder* recorder, const char* text,
                                   skerry_body_id body) {
  return edit(recorder,
              [&](Recorder& engine) { take(engine.mark(&need(text, "text"), from_c(body))); });
}

skerry_status skerry_recorder_record(skerry_recorder* recorder, skerry_world* world,
                                     float elapsed) {
  return edit(recorder,
              [&](Recorder& engine) { take(engine.record(engine_of(world, "world"), elapsed)); });
}
