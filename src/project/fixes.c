// Searches for the smallest edits that cure a finding. Each is judged as the project itself was.
#include "base/allowance.h"
#include "plan/fit.h"
#include "plan/search.h"
#include "project/edit.h"
#include "project/offers.h"
#include "project/other_images.h"

enum { MOST_BUILDS = 30, MOST_FIXES = 2 };

typedef struct {
    gv_arena *arena;
    const gv_outlook *outlook;
    const gv_outlook_request *request;
    const gv_finding *finding;
    const gv_edit
        *earlier; // the first fixes of the findings before it, which the reader makes too; may be NULL
    const gv_findings *left_by_earlier;
    bool piecemeal; // the framework's other errors may stay, since each has a fix of its own
    GV_VEC(gv_fix) fixes;
    const gv_edit *taken;    // the first of them, with the earlier ones
    const gv_findings *left; // by that
} search;

static bool is_serious(const gv_finding *finding) {
    return finding->severity == GV_ERROR || finding->code == GV_COULD_NOT_TELL;
}

static bool share_framework(const gv_finding *a, const gv_finding *b) {
    GV_EACH (name, a->frameworks)
        if (gv_strings_has(b->frameworks, *name))
            return true;
    return !a->frameworks.count && !b->frameworks.count;
}

// The first finding after the edit that makes it no fix: the one to be cured, or a serious one that is new or
// is about the same framework. With `only`, those about other frameworks do not count.
static const gv_finding *objection_among(const search *s, gv_findings after, const char *only) {
    GV_EACH (entry, after) {
        const gv_finding *found = *entry;
        if (only && found->frameworks.count && !gv_strings_has(found->frameworks, only))
            continue;
        bool own = share_framework(found, s->finding);
        bool old = false;
        GV_EACH (earlier, s->outlook->report.findings)
            old = old || ((*earlier)->code == found->code && is_serious(*earlier) &&
                          share_framework(*earlier, found));
        bool stays = own && found->code == s->finding->code &&
                     (found->severity == s->finding->severity || s->outlook->blueprint->gaps.count);
        if (stays || (is_serious(found) && (!old || (!s->piecemeal && own && found->severity == GV_ERROR &&
                                                     found->frameworks.count))))
            return found;
    }
    return NULL;
}

static gv_findings findings_after(const search *s, const gv_edit *edit) {
    return gv_outlook_of(s->arena, gv_edit_apply(s->arena, s->outlook, edit), s->request).report.findings;
}

static const gv_edit *with_earlier(const search *s, const gv_edit *edit) {
    gv_edit *both = GV_NEW(s->arena, gv_edit);
    *both = s->earlier ? gv_edit_join(s->arena, s->earlier, edit) : *edit;
    return both;
}

// An edit must hold alone, and must neither contradict the earlier fixes nor bring back what they cured.
// Where nothing stands against it, `after` gets the findings that it leaves together with them.
static const gv_finding *judge(const search *s, const gv_edit *edit, const char *only, gv_findings *after) {
    if (s->earlier && gv_edit_contradicts(s->earlier, edit))
        return s->finding;
    *after = findings_after(s, edit);
    const gv_finding *alone = objection_among(s, *after, only);
    if (alone || !s->earlier)
        return alone;
    *after = findings_after(s, with_earlier(s, edit));
    GV_EACH (found, *after) {
        bool was_left = !is_serious(*found);
        GV_EACH (left, *s->left_by_earlier)
            was_left = was_left || ((*left)->code == (*found)->code && share_framework(*left, *found));
        if (!was_left && (!only || gv_strings_has((*found)->frameworks, only)))
            return *found;
    }
    return objection_among(s, *after, only);
}

static const gv_finding *objection(const search *s, const gv_edit *edit, const char *only) {
    return judge(s, edit, only, &(gv_findings){0});
}

static bool offer(search *s, const gv_edit *edit) {
    gv_findings *after = GV_NEW(s->arena, gv_findings);
    if (s->fixes.count >= MOST_FIXES || gv_allowance_is_spent(s->arena) || judge(s, edit, NULL, after))
        return false;
    if (!s->fixes.count) {
        s->taken = with_earlier(s, edit);
        s->left = after;
    }
    gv_fix fix = gv_edit_describe(s->arena, s->outlook, edit);
    GV_EACH (left, *after)
        if ((*left)->code == GV_IMPORT_ORDER_DEPENDENT && share_framework(*left, s->finding) &&
            !fix.afterwards.message)
            fix.afterwards = (*left)->message;
    GV_PUSH(s->arena, s->fixes, fix);
    return true;
}

static void ask_conda_for(const search *s, gv_edit *edit, const gv_builds_row *row) {
    gv_arena *arena = s->arena;
    const gv_installation *step;
    const char *cuda = gv_cell_text(row->cuda);
    bool has_toolkit = gv_edit_find_line(s->outlook, "cudatoolkit", &step) &&
                       !gv_edit_find_line(s->outlook, "pytorch-cuda", &step);
    const char *old = gv_edit_find_line(s->outlook, "cpuonly", &step) ? "cpuonly"
                      : has_toolkit                                   ? "cudatoolkit"
                                                                      : NULL;
    GV_UNSHARE(arena, edit->lines);
    GV_PUSH(arena, edit->lines,
            (gv_line_edit){{"pytorch-cuda", .specifier = gv_format(arena, "==%s.*", cuda),
                            .text = gv_format(arena, "pytorch-cuda=%s", cuda), .build = "*"},
                           old});
}

// Asks for that build, and for the companions that go with it. The maker's index is named where the default
// one lacks the build, and also where the step uses another of the maker's.
static void ask_for(const search *s, gv_edit *edit, const gv_package *package, const gv_builds_row *row) {
    gv_arena *arena = s->arena;
    const char *tag = gv_after(gv_build_full_version(arena, row), "+");
    const char *index =
        gv_index_of(arena, gv_cell_or_null(row->index)).framework ? gv_cell_text(row->index) : NULL;
    gv_indexes sources = package->step
                             ? gv_indexes_for(arena, package->step, package->by ? NULL : package->origin)
                             : (gv_indexes){0};
    GV_EACH (source, sources)
        if (!index && tag && gv_cell_is(row->framework, source->framework))
            index = gv_format(arena, GV_TORCH_INDEXES "%s", tag);
    const char *local = index && tag ? gv_format(arena, "+%s", tag) : "";
    gv_strings extras = package->extras;
    const char *extra = row->extra                                ? gv_cell_text(row->extra)
                        : gv_cell_is(row->package, package->name) ? gv_join(arena, extras, ",")
                                                                  : "";
    // What an image or another package brings need not be named, if it stays as it is.
    bool stays = package->row == row && !(package->origin && package->origin->file && !package->by);
    if (!stays || row->extra)
        gv_edit_ask(arena, edit,
                    gv_format(arena, "%s%s%s%s==%s%s", gv_cell_text(row->package), *extra ? "[" : "", extra,
                              *extra ? "]" : "", gv_cell_text(row->version), local),
                    index, package->name);
    GV_EACH (other, s->outlook->stock.packages) {
        const char *version = other->is_companion && other->framework == package->framework && other->step
                                  ? gv_companion_version(arena, row, other->name)
                                  : NULL;
        if (version && !(stays && other->row == row))
            gv_edit_ask(arena, edit, gv_format(arena, "%s==%s%s", other->name, version, local), index, NULL);
    }
}

static bool has_companions(const search *s, const gv_package *package, const gv_builds_row *row) {
    GV_EACH (other, s->outlook->stock.packages)
        if (other->is_companion && other->framework == package->framework &&
            !gv_companion_version(s->arena, row, other->name))
            return false;
    return true;
}

// Adds the nearest build of the framework against which nothing stands. With `alone`, it may upset others.
static bool add_build(const search *s, gv_edit *edit, const char *framework, bool alone) {
    gv_arena *arena = s->arena;
    const gv_package *package = gv_outlook_package(s->outlook, framework);
    const gv_facts *host = s->outlook->stock.host;
    if (!package || (package->built_in && !package->by_conda) ||
        (package->by_conda &&
         !(gv_equal(framework, "torch") && gv_strings_has(package->step->channels, "nvidia"))))
        return false;
    gv_wish wish = {package->framework, .specifier = "",
                    .near = gv_version_cut(gv_version_parse(package->version), 3)};
    gv_build_rows rows = gv_wish_builds(arena, &wish, host->machine.driver.cuda);
    int tried = 0;
    GV_EACH (row, rows) {
        bool newer_than_driver = host->machine.driver.cuda.count && !s->outlook->base.compat &&
                                 gv_cell_number((*row)->cuda) > host->machine.driver.cuda.part[0];
        if (newer_than_driver || (s->request->no_vendor_index && (*row)->index) ||
            !has_companions(s, package, *row) || gv_wheel_fit(arena, host, *row).objection ||
            (!s->outlook->base.compat && gv_build_fit(arena, host, *row).objection))
            continue;
        gv_edit more = *edit;
        if (package->by_conda)
            ask_conda_for(s, &more, *row);
        else
            ask_for(s, &more, package, *row);
        if (!objection(s, &more, alone ? framework : NULL)) {
            *edit = more;
            return true;
        }
        if (++tried == MOST_BUILDS || gv_allowance_is_spent(arena))
            break;
    }
    return false;
}

// Moves the finding's frameworks, and then those that this upsets.
static bool add_builds(const search *s, gv_edit *edit) {
    gv_strings moved = {0};
    if (s->finding->frameworks.count == 1 && add_build(s, edit, s->finding->frameworks.at[0], false))
        return true;
    for (const gv_finding *left = edit->base ? objection(s, edit, NULL) : s->finding; left;
         left = objection(s, edit, NULL)) {
        // torch brings the libraries that the others borrow.
        const char *name = gv_strings_has(left->frameworks, "torch") ? "torch"
                           : left->frameworks.count                  ? left->frameworks.at[0]
                                                                     : NULL;
        if (!name || gv_strings_has(moved, name) || !add_build(s, edit, name, true))
            return false;
        GV_PUSH(s->arena, moved, name);
    }
    return true;
}

static void try_builds(search *s) {
    gv_edit edit = {0};
    if (s->fixes.count < MOST_FIXES && add_builds(s, &edit))
        offer(s, &edit);
}

static void try_images(search *s) {
    gv_strings images =
        s->fixes.count < MOST_FIXES ? gv_other_images(s->arena, s->outlook, 0) : (gv_strings){0};
    GV_EACH (image, images)
        if (offer(s, &(gv_edit){.base = *image}))
            return;
    gv_edit edit = {.base = images.count ? images.at[0] : NULL};
    if (edit.base && !s->finding->frameworks.count && add_builds(s, &edit))
        offer(s, &edit);
}

// A build for an older CUDA may need that CUDA's image.
static void try_older_cuda(search *s) {
    gv_strings images = gv_other_images(s->arena, s->outlook, s->outlook->base.cuda.part[0]);
    gv_edit edit = {.base = images.count ? images.at[0] : NULL};
    if (edit.base && add_builds(s, &edit))
        offer(s, &edit);
}

static bool take_action(const search *s, gv_edit *edit, const gv_action *action) {
    gv_arena *arena = s->arena;
    bool sound = action->kind == GV_ACT_PREPEND || action->kind == GV_ACT_LINK || action->name ||
                 (action->kind == GV_ACT_INSTALL && !action->by_conda);
    GV_EACH (item, action->items) {
        if (action->kind == GV_ACT_PREPEND)
            GV_PUSH(arena, edit->folders, *item);
        else
            sound = sound && gv_edit_ask(arena, edit, *item, NULL, NULL);
    }
    if (action->kind == GV_ACT_LINK || (action->kind == GV_ACT_MANUAL && action->name))
        GV_PUSH(arena, edit->links, (gv_link_step){action->name, action->value});
    return sound && action->kind != GV_ACT_SET && action->kind != GV_ACT_UNLINK;
}

// What the rules would do to an installed environment, done to the files.
static void try_actions(search *s) {
    GV_EACH (fix, s->finding->fixes) {
        gv_edit edit = {0};
        bool sound = fix->actions.count != 0;
        GV_EACH (action, fix->actions)
            sound = take_action(s, &edit, action) && sound;
        if (sound)
            offer(s, &edit);
    }
}

static void try_conflict(search *s) {
    GV_EACH (framework, s->outlook->facts->frameworks) {
        const gv_conflict *conflict = &(*framework)->conflict;
        if (!conflict->rivals.count || !gv_strings_has(s->finding->frameworks, (*framework)->name))
            continue;
        gv_edit removal = {0};
        GV_EACH (rival, conflict->rivals)
            if (!gv_equal(*rival, conflict->wanted))
                GV_PUSH(s->arena, removal.lines,
                        (gv_line_edit){{gv_copy_until(s->arena, *rival, "=")}, .removes = true});
        gv_edit clearing = {.conflict = conflict};
        // What was hidden behind the conflict is a matter of its own.
        const gv_finding *left = objection(s, &removal, NULL);
        const gv_edit *edit =
            !conflict->brought_by && !conflict->emptied && (!left || left->code != GV_PACKAGE_CONFLICT)
                ? &removal
                : &clearing;
        if (!offer(s, edit)) {
            GV_PUSH(s->arena, s->fixes, gv_edit_describe(s->arena, s->outlook, edit));
            s->fixes.at[s->fixes.count - 1].checked = false;
        }
    }
}

static bool has_extra_for_libraries(const search *s) {
    const gv_package *package =
        s->finding->frameworks.count ? gv_outlook_package(s->outlook, s->finding->frameworks.at[0]) : NULL;
    return package && package->row && package->row->extra;
}

static void try_all(search *s) {
    gv_code code = s->finding->code;
    if (code == GV_PACKAGE_CONFLICT)
        try_conflict(s);
    if (code == GV_CONTAINER_REQUIREMENT_UNMET || code == GV_COMPAT_LIBRARY_CONFLICT ||
        code == GV_LIBRARY_MISSING)
        try_images(s);
    if (code == GV_LIBRARY_MISSING && has_extra_for_libraries(s))
        try_builds(s);
    if (code != GV_LIBRARY_MAJOR_MISMATCH && code != GV_PACKAGE_CONFLICT)
        try_actions(s);
    if (s->finding->frameworks.count && (!s->fixes.count || code == GV_NUMPY_ABI_MISMATCH))
        try_builds(s);
    if (code == GV_LIBRARY_MAJOR_MISMATCH || code == GV_LIBRARY_TOO_OLD ||
        code == GV_CUDNN_VERSION_MISMATCH || code == GV_LIBRARY_SYMLINK_MISSING)
        try_images(s);
    if (code == GV_LIBRARY_MAJOR_MISMATCH)
        try_actions(s);
    if (code == GV_GPU_ARCH_UNSUPPORTED && !s->fixes.count)
        try_older_cuda(s);
    s->piecemeal = !s->fixes.count;
    if (s->piecemeal && code != GV_PACKAGE_CONFLICT)
        try_actions(s);
}

// Advice about a driver or a script stays. That about a build or an image stays only for want of better.
static bool still_holds(gv_arena *arena, const gv_fix *fix, bool has_better) {
    bool vaguer =
        gv_phrase_value(arena, fix->summary, "image") || gv_phrase_value(arena, fix->summary, "framework");
    return !fix->actions.count && !(has_better && vaguer);
}

static bool is_cured(const gv_finding *finding, gv_findings left) {
    GV_EACH (other, left)
        if (is_serious(*other) && (share_framework(*other, finding) || !(*other)->frameworks.count))
            return false;
    return finding->severity == GV_ERROR;
}

void gv_outlook_find_fixes(gv_outlook *outlook, const gv_outlook_request *request) {
    gv_arena *arena = outlook->stock.arena;
    bool broken = outlook->report.verdict == GV_BROKEN;
    search first = {0};
    search last = {0};
    GV_EACH (entry, outlook->report.findings) {
        gv_finding *finding = *entry;
        bool about_pin = finding->code == GV_VERSION_UNPINNED || finding->code == GV_BUILD_AMBIGUOUS;
        search s = {arena, outlook, request, finding, last.taken, last.left};
        if (finding->severity == GV_NOTE)
            continue;
        if (first.left && is_cured(finding, *first.left))
            GV_PUSH(arena, s.fixes,
                    (gv_fix){GV_SAY(arena, fix_same_as, .code = gv_code_name(first.finding->code)),
                             .checked = true});
        else if ((finding->severity == GV_ERROR || (about_pin && !broken)) && !gv_allowance_is_spent(arena))
            try_all(&s);
        first = first.left || finding->severity != GV_ERROR ? first : s;
        last = s.taken ? s : last;
        bool has_better = s.fixes.count != 0;
        GV_EACH (fix, finding->fixes) {
            if (finding->code == GV_DEVICE_HIDDEN && fix->actions.count)
                GV_PUSH(arena, s.fixes, (gv_fix){fix->summary});
            else if (still_holds(arena, fix, has_better))
                GV_PUSH(arena, s.fixes, *fix);
        }
        finding->fixes.at = s.fixes.at;
        finding->fixes.count = finding->fixes.room = s.fixes.count;
        if (!s.fixes.count && finding->severity == GV_ERROR)
            gv_finding_fix(arena, finding, GV_SAY(arena, fix_by_plan), NULL);
    }
}
