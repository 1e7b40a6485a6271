package ingot.decide.record;

import ingot.decide.failure.Corrections;
import ingot.fleet.Answer;
import ingot.fleet.DesiredState;
import ingot.fleet.Exclusion;
import ingot.status.file.DecisionFiles;
import ingot.status.host.HostRecord;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/**
 * Finds the files outside {@code status/} that the daemon deletes: its own exclusions whose cause was corrected, the
 * requests to forget a host that it has dealt with, and the exclusions of the hosts that it has forgotten. A file in
 * which a person has written anything stays.
 */
public final class SpentDecisions {
    private SpentDecisions() {}

    /** {@code textAt} gives the text of a file on the branch that the daemon pushes to, or an empty text. */
    public static Set<String> of(DesiredState desired, Map<String, HostRecord> records, UnaryOperator<String> textAt) {
        Set<String> paths = new TreeSet<>();
        records.forEach((name, record) -> {
            Corrections.Correction correction = Corrections.of(desired, name, record);
            if (correction == null) return;
            String path = correction.exclusion().place().file();
            if (DecisionFiles.isOnly(correction.exclusion(), textAt.apply(path))) paths.add(path);
        });
        List<String> pending = ForgetRules.due(desired, records);
        for (Answer answer : desired.answers().values()) {
            if (answer.action() != Answer.Choice.FORGET || pending.contains(answer.host())) continue;
            String path = DecisionFiles.answerPath(answer.host());
            if (DecisionFiles.forgetting(answer.host(), answer.time()).equals(textAt.apply(path))) paths.add(path);
            Exclusion filed = desired.exclusions().get(answer.host());
            if (filed != null && isForgotten(desired, records, answer.host()) && isDeletable(filed, textAt))
                paths.add(filed.place().file());
        }
        return paths;
    }

    /** Whether no record goes by this name, now or formerly, and no Host may still have it. */
    private static boolean isForgotten(DesiredState desired, Map<String, HostRecord> records, String name) {
        return !records.containsKey(name)
                && records.values().stream()
                        .noneMatch(record -> record.formerNames().contains(name))
                && ForgetRules.obstacle(desired, records, name) == null;
    }

    /** Whether the exclusion has its usual file to itself, just as the daemon or {@code ingot exclude} wrote it. */
    public static boolean isDeletable(Exclusion filed, UnaryOperator<String> textAt) {
        String path = filed.place().file();
        return path.equals(DecisionFiles.exclusionPath(filed.host()))
                && DecisionFiles.isOnly(filed, textAt.apply(path));
    }
}
