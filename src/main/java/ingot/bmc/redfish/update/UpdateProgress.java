package ingot.bmc.redfish.update;

import ingot.bmc.redfish.update.UpdateTask.Purpose;
import ingot.status.report.UpdateStatus;
import ingot.status.report.UpdateStatus.State;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells from a BMC's tasks how an update is going. */
final class UpdateProgress {
    /** The name of an update that the BMC has accepted without naming a task. Such an update is never {@code NONE}. */
    static final String UNNAMED = "accepted";

    /** If an update has several tasks, the first state in this list counts. */
    private static final List<State> PRECEDENCE =
            List.of(State.RUNNING, State.WAITING, State.FAILED, State.UNKNOWN, State.WRITTEN);

    private UpdateProgress() {}

    static UpdateStatus of(@Nullable String named, Baseline baseline, Survey survey) {
        String watched = named == null ? null : UpdateTask.pathIn(named).orElse(null);
        List<UpdateTask> own = tasksOf(watched, baseline, survey);
        if (own.isEmpty())
            return UpdateStatus.of(named == null && baseline.stillHolds(survey) ? State.NONE : State.UNKNOWN, named);
        UpdateTask task = own.stream()
                .min(Comparator.comparing(UpdateTask::handedOver)
                        .thenComparingInt(each -> PRECEDENCE.indexOf(each.state())))
                .orElseThrow();
        String name = watched != null ? watched : UpdateTask.pathIn(task.link()).orElse(UNNAMED);
        if (task.state() != State.FAILED) return UpdateStatus.of(task.state(), name);
        String reason = task.reason().isEmpty() ? "" : " (" + task.reason() + ")";
        return new UpdateStatus(State.FAILED, name, "", "The BMC reports that the update failed" + reason + ".");
    }

    private static List<UpdateTask> tasksOf(@Nullable String watched, Baseline baseline, Survey survey) {
        // No update was unfinished at the baseline, so one that is unfinished now is new.
        List<UpdateTask> known = survey.tasks().stream()
                .filter(task ->
                        isAt(watched, task) || task.unfinishedUpdate() || (task.isUpdate() && baseline.lacks(task)))
                .toList();
        if (!known.isEmpty() || watched != null) return known;
        List<UpdateTask> possible = survey.tasks().stream()
                .filter(task -> task.purpose() == Purpose.UNCLEAR && baseline.lacks(task))
                .toList();
        return possible.size() == 1 ? possible : List.of();
    }

    /** After a restart, a BMC may give the same id to a task of another kind. */
    private static boolean isAt(@Nullable String watched, UpdateTask task) {
        return watched != null
                && task.purpose() != Purpose.OTHER
                && UpdateTask.idOf(task.link()).equals(UpdateTask.idOf(watched));
    }
}
