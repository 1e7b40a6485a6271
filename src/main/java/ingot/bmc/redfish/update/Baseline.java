package ingot.bmc.redfish.update;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.fleet.FirmwareSpec.Part;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a BMC showed before an upload. It is stored in Git, so it has digests in place of the BMC's own words.
 *
 * @param firmware a digest of the two versions, and of the time at which the BMC started
 * @param time the BMC's clock, as {@link Survey#time} gives it
 * @param tasks {@code each} and a digest of each task, or {@code all} and one digest of many tasks, or {@code unknown}
 */
record Baseline(Part part, String firmware, long time, List<String> tasks) {
    private static final int MOST_TASKS = 16;
    private static final String EACH = "each";
    private static final String ALL = "all";
    private static final List<String> UNKNOWN = List.of("unknown");
    private static final Pattern TEXT = Pattern.compile("(BIOS|BMC)/(\\w{8})/(\\d{1,12})/([\\w,]+)");

    static Baseline of(Part part, Survey survey) {
        List<String> marks = marksOf(survey);
        String tasks = marks.size() <= MOST_TASKS ? EACH + "," + String.join(",", marks) : ALL + "," + digest(marks);
        return new Baseline(
                part, firmwareOf(survey), Math.max(0, survey.time()), survey.complete() ? split(tasks) : UNKNOWN);
    }

    /** Reads what {@link #text} wrote. Any other text gives a baseline from which nothing follows. */
    static Baseline parse(String text) {
        Matcher fields = TEXT.matcher(text);
        if (!fields.matches()) return new Baseline(Part.BIOS, "", 0, UNKNOWN);
        return new Baseline(
                Part.valueOf(fields.group(1)),
                fields.group(2),
                Long.parseLong(fields.group(3)),
                split(fields.group(4)));
    }

    String text() {
        return part + "/" + firmware + "/" + time + "/" + String.join(",", tasks);
    }

    /** Whether the task surely was not there before. */
    boolean lacks(UpdateTask task) {
        return tasks.contains(EACH) && !tasks.contains(markOf(task));
    }

    /** Whether the BMC surely has had no new task, and has not restarted and so forgotten one. */
    boolean stillHolds(Survey survey) {
        boolean noneNew = tasks.contains(EACH)
                ? survey.tasks().stream().noneMatch(this::lacks)
                : tasks.equals(List.of(ALL, digest(marksOf(survey))));
        return survey.complete() && noneNew && firmware.equals(firmwareOf(survey)) && remembers(survey);
    }

    private boolean remembers(Survey survey) {
        // A BMC without a battery starts at the same time in every life, but then its clock goes back.
        long passed = survey.time() - time;
        long keptFor = survey.listed().keptFor().toSeconds();
        if (passed < 0 || (keptFor > 0 && (time == 0 || passed >= keptFor))) return false;
        // An iLO that makes no tasks shows the same word after a second update as after the first.
        if (UpdateTask.ofService(survey.service(), survey.manager()).isPresent())
            return survey.tasks().stream().anyMatch(task -> task.keptLikeAnUpdate() && task.isUpdate());
        // Many BMCs don't say when they started. One that still lists an earlier task would list a later one too.
        return !survey.started().isEmpty() || survey.tasks().stream().anyMatch(UpdateTask::keptLikeAnUpdate);
    }

    private static String firmwareOf(Survey survey) {
        return digest(List.of(
                survey.system().path("BiosVersion").asText(""),
                survey.manager().path("FirmwareVersion").asText(""),
                survey.started()));
    }

    private static List<String> marksOf(Survey survey) {
        return survey.tasks().stream().map(Baseline::markOf).sorted().toList();
    }

    private static String markOf(UpdateTask task) {
        return digest(List.of(task.identity()));
    }

    private static String digest(List<String> lines) {
        return UUID.nameUUIDFromBytes(String.join("\n", lines).getBytes(UTF_8))
                .toString()
                .substring(0, 8);
    }

    private static List<String> split(String words) {
        return Pattern.compile(",").splitAsStream(words).toList();
    }
}
