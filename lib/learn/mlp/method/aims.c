#include "learn/mlp/method/aims.h"

const char *const px_aim_words[] = {
    [PX_AIM_LOSS] = "loss",           [PX_AIM_ERROR] = "error",
    [PX_AIM_MISS] = "miss",           [PX_AIM_FALSE_ALARM] = "false_alarm",
    [PX_AIM_RMSE] = "rmse",           [PX_AIM_WEIGHTS] = "weights",
    [PX_AIM_MEAN_LOSS] = "mean_loss", [PX_AIM_MEAN_ERROR] = "mean_error"};

bool px_aims_lie_far_apart(const px_mlp_settings *settings)
{
    for (size_t a = 0; a < settings->aim_count && settings->aim_count > 1; a++) {
        const px_aim aim = settings->aims[a];
        if (aim.kind == PX_AIM_WEIGHTS || (aim.kind == PX_AIM_RMSE && aim.subject != PX_NONE))
            return true;
    }
    return false;
}

void px_name_bare_aim(px_text *text, px_aim aim, const px_encoding *encoding)
{

    px_text_put(text, px_aim_words[aim.kind]);
    if (aim.subject == PX_NONE)
        return;
    px_text_put(text, "_");
    px_text_add(text,
                px_names_get(aim.kind == PX_AIM_RMSE ? &encoding->targets : &encoding->classes,
                             aim.subject));
}

void px_name_aim(px_text *text, px_aim aim, const px_encoding *encoding)
{
    px_text_put(text, "min:");
    px_name_bare_aim(text, aim, encoding);
}
