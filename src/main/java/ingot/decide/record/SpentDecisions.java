package ingot.decide.record;

import ingot.decide.failure.Corrections;
import ingot.fleet.Answer;
import ingot.fleet.DesiredState;
import ingot.status.file.DecisionFiles;
import ingot.status.host.HostRecord;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/**
 * Finds the files outside {@code status/} that the daemon deletes: its own exclusions whose cause was corrected, and
 * the requests to forget a host that it has dealt with. A file in which a person has written anything stays.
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
        }
        return paths;
    }
}
