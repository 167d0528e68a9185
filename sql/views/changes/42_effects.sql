-- The effects that changed, the likeliest cause first. One ranks high if it went the same way in many methods, and by a
-- large share: by |methods_up - methods_down| * sqrt(|delta| / the larger count).
CREATE TEMP VIEW IF NOT EXISTS effects (
  rank, -- INTEGER Its place, from 1.
  effect, base_count, diff_count, delta, methods_up, methods_down
) AS
SELECT row_number() OVER (ORDER BY 1.0 * (methods_up - methods_down) * (methods_up - methods_down) * abs(diff_count - base_count)
                                   / max(base_count, diff_count) DESC, methods_up + methods_down DESC, effect),
       effect, base_count, diff_count, diff_count - base_count, methods_up, methods_down
FROM jit_effect_totals WHERE methods_up + methods_down > 0 ORDER BY 1;
