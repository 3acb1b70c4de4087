package io.github.redisscripts.internal.contract;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.core.annotation.AnnotatedMethod;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotationPredicates;
import org.springframework.core.annotation.MergedAnnotations;

/**
 * Finds the annotations of a method. If the method has no annotation of a type, the annotations of the nearest
 * overridden method apply.
 */
final class InheritedAnnotations {

    private InheritedAnnotations() {}

    static <A extends Annotation> List<A> nearest(Method method, Class<A> type) {
        return hierarchyOf(method).stream(type)
                .filter(MergedAnnotationPredicates.firstRunOf(MergedAnnotation::getAggregateIndex))
                .map(MergedAnnotation::synthesize)
                .toList();
    }

    static MergedAnnotations hierarchyOf(AnnotatedElement element) {
        return MergedAnnotations.from(element, MergedAnnotations.SearchStrategy.TYPE_HIERARCHY);
    }

    /** The annotations of each parameter, including its annotations in the methods that this method overrides. */
    static List<MergedAnnotations> ofParameters(Method method) {
        return Stream.of(new AnnotatedMethod(method).getMethodParameters())
                .map(parameter -> MergedAnnotations.from(parameter.getParameterAnnotations()))
                .toList();
    }
}
