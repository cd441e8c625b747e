// Fixes as changes to an image.
#pragma once

#include "model/report.h"

// Turns the commands of a report's fixes into a Dockerfile's lines. `assigned` names the variables that the
// image's command sets itself, and for which an ENV line would not do.
void gv_fixes_for_image(gv_arena *arena, gv_report *report, gv_installers installers, gv_strings assigned);
