package io.github.redisscripts.internal.client.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.internal.client.settings.Address;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The rules of a cluster's identity. A view is its nodes' letters, masters in upper case, and the one that replied
 * first.
 */
@Tag("any-server")
class ClusterViewsTest {

    private static final long LATER = TimeUnit.SECONDS.toNanos(3);

    private static ClusterNodes view(String nodes) {
        String reply = Stream.of(nodes.split("", -1))
                .filter(node -> !node.isEmpty())
                .map(node ->
                        node.toLowerCase(Locale.ROOT) + " 127.0.0.1:1@2 " + (nodes.startsWith(node) ? "myself," : "")
                                + (Character.isUpperCase(node.charAt(0))
                                        ? "master - 0 0 1 connected 0-9"
                                        : "slave x 0 0 1 connected"))
                .collect(Collectors.joining("\n"));
        return ClusterNodes.parse(reply, seed(1), false);
    }

    private static Address seed(int port) {
        return new Address("127.0.0.1", port);
    }

    @ParameterizedTest
    @CsvSource({
        "ABCdef, CDEf, true",
        "aB, B, true",
        "Ab, B, false",
        "Ab, a, false",
        "ABCdef, AXYd, false",
        "AB, AXY, false"
    })
    void sameClusterKnowsMostNodesOrMostMasters(String ours, String other, boolean same) {
        assertThat(view(ours).isSameClusterAs(view(other))).isEqualTo(same);
    }

    @Test
    void lastOfTwoNodesIsFollowedAfterAWhile() {
        ClusterSuccession succession = new ClusterSuccession(2);

        assertThat(succession.isConfirmedBy(view("B"), false, view("Ab"), false, 0))
                .isFalse();
        assertThat(succession.isConfirmedBy(view("B"), false, view("Ab"), false, LATER))
                .isTrue();
    }

    @Test
    void lastOfTwoNodesIsFollowedAtOnceAfterAFailoverIfTheOtherIsDown() {
        ClusterNodes promoted =
                ClusterNodes.parse("b 127.0.0.1:1@2 myself,master - 0 0 2 connected 0-9", seed(1), false);
        ClusterSuccession succession = new ClusterSuccession(2);

        assertThat(succession.isConfirmedBy(view("B"), false, view("Ab"), true, 0))
                .as("no failover")
                .isFalse();
        assertThat(succession.isConfirmedBy(promoted, false, view("Ab"), false, 0))
                .isFalse();
        assertThat(succession.isConfirmedBy(promoted, false, view("Ab"), true, 0))
                .isTrue();
    }

    @Test
    void nodeThatLeftWhileTheClusterAnsweredIsNeverFollowed() {
        ClusterSuccession succession = new ClusterSuccession(2);
        succession.isConfirmedBy(view("B"), false, view("Ab"), false, 0);
        succession.noteAlive(view("Ab"));

        succession.isConfirmedBy(view("B"), true, view("Ab"), false, 1);

        assertThat(succession.isConfirmedBy(view("B"), true, view("Ab"), false, 2 * LATER))
                .isFalse();
    }

    @Test
    void fewSurvivorsOfALargeClusterMustBeTwo() {
        ClusterSuccession succession = new ClusterSuccession(3);
        ClusterNodes ours = view("ABCdef");
        succession.isConfirmedBy(view("DeX"), false, ours, false, 0);

        assertThat(succession.isConfirmedBy(view("DeX"), false, ours, false, LATER))
                .isFalse();
        assertThat(succession.isConfirmedBy(view("XDe"), false, ours, false, LATER))
                .as("neither a seed nor a member")
                .isFalse();
        assertThat(succession.isConfirmedBy(view("eDX"), false, ours, false, LATER))
                .isTrue();
    }

    @Test
    void seedWithoutSlotsHasNoVote() {
        SeedVote vote = new SeedVote(3);
        vote.add(seed(1), view("x"));
        vote.add(seed(2), view("Ab"));

        assertThat(vote.hasMajority()).isFalse();
        assertThat(vote.winner()).isEqualTo(view("Ab"));
    }
}
