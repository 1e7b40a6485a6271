package ingot.simulator.cluster;

import ingot.cluster.ClusterException;
import ingot.status.cluster.ClusterView;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Simulates the membership of a cluster's etcd. A member joins as a learner without a name, starts, and then gets a
 * vote.
 */
final class Etcd {
    static final class Member {
        final String id;
        final String address;
        final BooleanSupplier hostServes;
        String name = "";
        boolean learner = true;

        Member(String id, String address, BooleanSupplier hostServes) {
            this.id = id;
            this.address = address;
            this.hostServes = hostServes;
        }

        boolean runs() {
            return !name.isEmpty() && hostServes.getAsBoolean();
        }
    }

    final List<Member> members = new ArrayList<>();

    boolean quorate() {
        return quorate(members);
    }

    private static boolean quorate(List<Member> members) {
        int lead = 0;
        for (Member member : members) {
            if (!member.learner) lead += member.runs() ? 1 : -1;
        }
        return lead > 0;
    }

    /** Returns whether a majority of the voters would still run if the member at that address stopped. */
    boolean quorateWithout(String address) {
        long voters = members.stream().filter(member -> !member.learner).count();
        long running = members.stream()
                .filter(member -> !member.learner && member.runs() && !member.address.equals(address))
                .count();
        return running * 2 > voters;
    }

    void remove(String id) {
        List<Member> rest =
                members.stream().filter(member -> !member.id.equals(id)).toList();
        if (rest.size() == members.size()) return;
        if (!quorate()) throw new ClusterException("etcd has no leader.");
        if (!quorate(rest)) throw new ClusterException("etcd refuses: the rest of its members would have no quorum.");
        members.retainAll(rest);
    }

    List<ClusterView.EtcdMember> view() {
        boolean quorate = quorate();
        return members.stream()
                .map(member -> new ClusterView.EtcdMember(
                        member.id, member.name, member.address, member.learner, quorate && member.runs()))
                .toList();
    }
}
