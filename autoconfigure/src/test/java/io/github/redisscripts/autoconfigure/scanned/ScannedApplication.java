package io.github.redisscripts.autoconfigure.scanned;

import jakarta.annotation.PostConstruct;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

@EnableAutoConfiguration
public class ScannedApplication {

    private final ObjectProvider<Answers> answers;
    private int answerAtStartup;

    ScannedApplication(ObjectProvider<Answers> answers) {
        this.answers = answers;
    }

    public static Class<?> answersType() {
        return Answers.class;
    }

    @PostConstruct
    void ask() {
        answers.ifAvailable(scripts -> answerAtStartup = scripts.answer());
    }

    public int answerAtStartup() {
        return answerAtStartup;
    }
}
