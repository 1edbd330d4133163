export const copyNumberRoutes: Handlers<Pick<typeof annotation, 'callCopyNumber'>> = {
  async callCopyNumber(context, { ids }) {
    const tasks = await callNow(context, ids);
    return { count: tasks.length, results: tasks.map((task) => taskView(task, context.language)) };
  },
};
